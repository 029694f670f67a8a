// node main.js PLAIN: the browser figures, as Markdown. PLAIN is the program built from plain.cpp.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { createWorld } from 'billow-physics';

import { playJolt } from '../../bench/peers/jolt.js';
import { readScene } from '../scripts/scenes.js';
import { launch, openTab, root, serve, visit } from '../tests/support/browser.js';
import { addView, waitForSteps } from '../tests/support/view.js';
import { cheapest, playBillow, playSkirt, timeSkirt } from './cloth.js';
import { features, timeFeature, timeStart } from './features.js';
import { billowFountain, fill, quarksFountain } from './fountain.js';

const rounds = 7;
const roundTime = 60; // ms

function heading(title, ...columns) {
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

function row(...cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

function verdict(text, target, met) {
  return `${text} (target ${target}${met ? '' : ', MISSED'})`;
}

/** The best of each contender's alternating rounds, and how much slower its median was. */
async function race(contenders, count = rounds) {
  const times = contenders.map(() => []);
  for (let round = 0; round < count; ++round) {
    for (const [i, contender] of contenders.entries()) times[i].push(await contender());
  }
  return times.map((list) => {
    list.sort((a, b) => a - b);
    const spread = list[0] > 0 ? Math.round(100 * (list[count >> 1] / list[0] - 1)) : 0;
    return { ms: list[0], text: `${list[0].toPrecision(3)} ±${spread}%` };
  });
}

/** Milliseconds a frame through the package's API, in Node or in a page. */
async function timeFrames({ kind, parameters, draw, roundTime }) {
  const world = await (await import('billow-physics')).createWorld({ backend: 'cpu' });
  const body = world.add(kind, parameters);
  // Particles into a mixed state, with bounces and the speed limit at work.
  world.step(1 / 60, kind === 'particles' ? 100 : 1);
  const start = performance.now();
  let frames = 0;
  for (; performance.now() - start < roundTime; ++frames) {
    world.step(1 / 60);
    if (draw) body.vertices.update();
  }
  const time = (performance.now() - start) / frames;
  world.dispose();
  return time;
}

async function speed(page) {
  heading(
    'Lattice, one thread, ms a frame',
    'Nodes',
    'Plain C++',
    'Node',
    'Chromium',
    'Speed-up',
    'With vertices',
  );
  const world = await createWorld();
  for (const [cols, rows] of [
    [56, 56],
    [97, 131],
    [200, 200],
    [256, 256],
    [512, 512],
  ]) {
    const job = { kind: 'lattice', parameters: { cols, rows }, roundTime };
    const input = await world.add('lattice', job.parameters).positions();
    const [plain, node, chromium, drawn] = await race([
      () => Number(execFileSync(process.argv[2], [cols, rows, roundTime], { input })),
      () => timeFrames(job),
      () => page.evaluate(timeFrames, job),
      () => page.evaluate(timeFrames, { ...job, draw: true }),
    ]);
    const ratio = plain.ms / chromium.ms;
    row(
      `${cols} x ${rows}`,
      plain.text,
      node.text,
      chromium.text,
      verdict(`${ratio.toFixed(1)}x`, '4x', ratio >= 4),
      cols === 200 ? verdict(drawn.text, '16.7', drawn.ms < 1000 / 60) : drawn.text,
    );
  }

  heading('Particles, one thread, Chromium, ms a frame', 'Particles', 'Step', 'With vertices');
  for (const count of [10_000, 1_000_000]) {
    const job = { kind: 'particles', parameters: { count, pointer: [960, 700] }, roundTime };
    const times = await race(
      [false, true].map((draw) => () => page.evaluate(timeFrames, { ...job, draw })),
    );
    row(count.toLocaleString('en'), ...times.map(({ text }) => text));
  }
}

/** Milliseconds that a frame takes in a call of its own, and among many in one call. */
async function timeCall({ roundTime }) {
  const world = await (await import('billow-physics')).createWorld({ backend: 'cpu' });
  world.add('lattice', { cols: 2, rows: 2, substeps: 1 });
  const frames = 1000;
  const time = (work) => {
    const start = performance.now();
    let done = 0;
    for (; performance.now() - start < roundTime; done += frames) work();
    return (performance.now() - start) / done;
  };
  const apart = time(() => {
    for (let frame = 0; frame < frames; ++frame) world.step(1 / 60);
  });
  const together = time(() => world.step(1 / 60, frames));
  world.dispose();
  return { apart, together };
}

async function calls(page) {
  heading('A call to step, µs', 'Where', 'With a frame of 2 x 2 nodes', 'Added by the call');
  for (const [where, measure] of [
    ['Node', () => timeCall({ roundTime })],
    ['Chromium', () => page.evaluate(timeCall, { roundTime })],
  ]) {
    const times = [];
    for (let round = 0; round < rounds; ++round) times.push(await measure());
    const best = (key) => 1000 * Math.min(...times.map((time) => time[key]));
    const added = best('apart') - best('together');
    row(where, best('apart').toFixed(2), verdict(added.toFixed(2), 5, added < 5));
  }
}

async function cloth() {
  heading(
    'Cloth at equal quality, one thread, Node, ms a frame (substeps)',
    'Scene',
    'Billow',
    'jolt-physics',
    'Speed-up',
  );
  for (const side of [64, 128]) {
    const scene = { motion: 'hang', side };
    const entries = [
      await cheapest((substeps) => playBillow(scene, substeps), Math.floor(side / 6.4)),
      await cheapest((substeps) => playJolt(scene, substeps), Math.floor(side / 4.4)),
    ];
    const times = await race(
      entries.map(({ time }) => time),
      side > 64 ? 3 : rounds,
    );
    const ratio = times[1].ms / times[0].ms;
    row(
      `hang ${side}`,
      ...times.map(({ text }, i) => `${text} (${entries[i].substeps})`),
      verdict(`${ratio.toFixed(1)}x`, '4x', ratio >= 4),
    );
  }
}

/** The milliseconds that this thread has run for, which other programs do not lengthen. */
function threadTime() {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

async function fountain() {
  heading(
    'A fountain, one thread, Node, ms a frame',
    'Alive',
    'Work',
    'Billow',
    'three.quarks',
    'Speed-up',
  );
  for (const rate of [6000, 60_000]) {
    const fountains = [await billowFountain(rate), quarksFountain(rate)];
    const alive = await fill(fountains);
    for (const [work, name] of [
      ['step', 'Step'],
      ['prepare', 'Step and instance attributes'],
    ]) {
      const times = await race(
        fountains.map(({ [work]: frame }) => () => {
          const start = threadTime();
          let frames = 0;
          for (; threadTime() - start < roundTime; ++frames) frame();
          return (threadTime() - start) / frames;
        }),
      );
      const ratio = times[1].ms / times[0].ms;
      row(
        alive.toLocaleString('en'),
        name,
        ...times.map(({ text }) => text),
        verdict(`${ratio.toFixed(1)}x`, '10x', ratio >= 10),
      );
    }
  }
}

async function character(page) {
  heading(
    'A skirt on a walking figure, with self-collision, one thread, ms a frame',
    'Vertices',
    'Substeps',
    'Crossings and sunken vertices at the end',
    'Node',
    'Chromium',
  );
  const { cloths, colliders } = readScene('walk');
  const usual = { skirt: cloths[0], figure: colliders[0] };
  const least = (await cheapest((substeps) => playSkirt(usual, substeps), 11)).substeps;
  for (const job of [{ ...usual, skirt: { ...usual.skirt, substeps: least } }, usual]) {
    let last;
    const [node, chromium] = await race(
      [
        async () => (last = await timeSkirt(job)).ms,
        async () => (await page.evaluate(timeSkirt, job)).ms,
      ],
      3,
    );
    const { vertices, substeps, crossings, sunken } = last;
    row(
      vertices,
      `${substeps}, ${job === usual ? 'the default' : 'at equal quality'}`,
      crossings + sunken,
      node.text,
      job === usual ? chromium.text : verdict(chromium.text, 8, chromium.ms <= 8),
    );
  }
}

async function betweenFrames() {
  heading('Between frames in Node, ms', 'Work', 'Size', 'At a tenth of that', 'At that size');
  const [start] = await race([timeStart]);
  row(
    "From the import to a default cloth's first frame",
    '',
    '',
    verdict(start.text, 100, start.ms <= 100),
  );
  for (const [work, size, prepare] of features) {
    const times = await race(
      [size / 10, size].map((each) => () => timeFeature(prepare, each)),
      3,
    );
    row(work, size.toLocaleString('en'), ...times.map(({ text }) => text));
  }
}

function sizes() {
  heading('Size, KB gzipped', 'File', 'Size');
  const size = (file) => Math.ceil(gzipSync(readFileSync(join(root, file))).length / 1000);
  for (const part of ['core', 'gpu']) {
    const module = size(`build/web/${part}.wasm`);
    row(`${part}.wasm`, verdict(module, 250, module <= 250));
  }
  row('billow-view.js, with both and three.js', size('web/dist/billow-view.js'));
  row('billow-loaders.js', size('web/dist/billow-loaders.js'));
}

/** Bytes that the scripts in `folder` allocate during `action`, collected or not. */
async function allocated(page, folder, action) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.startSampling', {
    samplingInterval: 32,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  await action();
  const sum = ({ selfSize, children, callFrame }, inside) => {
    inside ||= callFrame.url.includes(folder);
    return children.reduce((total, child) => total + sum(child, inside), inside ? selfSize : 0);
  };
  return sum((await session.send('HeapProfiler.stopSampling')).profile.head, false);
}

async function packageAllocation(page, backend) {
  await page.evaluate(async (backend) => {
    const { BodyMesh, createWorld } = await import('billow-physics/three');
    const { WebGPURenderer } = await import('three/webgpu');
    const world = await createWorld(new WebGPURenderer(), { backend });
    const sheet = world.add('lattice', { cols: 8, rows: 8, wind: 5, substeps: 2 });
    const dust = world.add('particles', { count: 64 });
    const mesh = new BodyMesh(sheet);
    const pushing = { pointer: [0, 0] };
    globalThis.render = async (frames) => {
      for (let frame = 0; frame < frames; ++frame) {
        pushing.pointer[0] = frame;
        dust.set(pushing);
        sheet.grab(9, frame % 3, 0, 0);
        world.step(1 / 60);
        mesh.geometry.update();
      }
      await world.finish();
    };
    await render(5000);
  }, backend);
  const frames = 2000;
  const run = () => page.evaluate((frames) => render(frames), frames);
  return Math.round((await allocated(page, '/web/dist/', run)) / frames);
}

async function characterAllocation(page, backend) {
  await page.evaluate(async (backend) => {
    const { createWorld, ObjectCollider } = await import('billow-physics/three');
    const { Bone, BoxGeometry, Mesh, PlaneGeometry, WebGPURenderer } = await import('three/webgpu');
    const world = await createWorld(new WebGPURenderer(), { backend });
    const cape = new Mesh(new PlaneGeometry().translate(0, 0, 1));
    const hero = new Mesh(new BoxGeometry()).add(new Bone().add(cape));
    // Contact would keep a software adapter busy for minutes.
    const light = { pins: [0, 1], substeps: 1, self_collision: false };
    const { geometry } = new ObjectCollider(world, hero, { solid: false }).wear(cape, light);
    globalThis.render = async (frames) => {
      for (let frame = 0; frame < frames; ++frame) {
        hero.position.x = Math.sin(frame / 100);
        world.step(1 / 60);
        geometry.update();
      }
      await world.finish();
    };
    await render(5000);
  }, backend);
  const frames = 2000;
  const run = () => page.evaluate((frames) => render(frames), frames);
  return Math.round((await allocated(page, '/web/dist/', run)) / frames);
}

async function elementAllocation(page, backend) {
  // Tiny, since a software adapter draws it.
  await page.setViewportSize({ width: 32, height: 32 });
  await addView(page, {
    backend,
    bare: '',
    style: 'height: 32px; min-height: 0',
    settings: 'cols=8&rows=8&substeps=2',
  });
  await waitForSteps(page, 600);
  const frames = 300;
  const run = () =>
    page.evaluate(async (frames) => {
      while (frames-- > 0) await new Promise(requestAnimationFrame);
    }, frames);
  return Math.round((await allocated(page, '/web/dist/', run)) / frames);
}

const [browser, server] = await Promise.all([launch('webgpu'), serve(root)]);
const tab = await openTab(browser, { viewport: { width: 200, height: 200 } });
const open = (name, use) => visit(tab, `${server.url}web/tests/pages/${name}.html`, use);
try {
  console.log(`Chromium ${browser.version()}, Node ${process.versions.node}`);
  await open('plain', speed);
  await open('plain', calls);
  await cloth();
  await fountain();
  await open('plain', character);
  await betweenFrames();
  sizes();
  heading('JavaScript heap, bytes a frame', 'Work', 'WebAssembly', 'WebGPU');
  for (const [work, name, measure] of [
    ['set, grab, step and update a BodyMesh', 'plain', packageAllocation],
    ['step a cape on an ObjectCollider', 'plain', characterAllocation],
    ['A whole frame of the element, with three.js', 'view', elementAllocation],
  ]) {
    const cells = [];
    for (const backend of ['cpu', 'gpu']) {
      const bytes = await open(name, (page) => measure(page, backend));
      cells.push(verdict(bytes, 0, bytes === 0));
    }
    row(work, ...cells);
  }
} finally {
  await Promise.all([browser.close(), server.close()]);
}
