// The package in Node, on WebAssembly.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { BillowError, createWorld, kinds, version } from 'billow-physics';

import { worldFor } from './support/checks.js';
import { churn } from './support/churn.js';
import { assertConforms, runScene, scenes } from './support/conformance.js';

function refusal(key, message, kind = 'bad_input') {
  return (error) => {
    assert.ok(error instanceof BillowError, error);
    assert.deepEqual({ kind: error.kind, key: error.key }, { kind, key });
    assert.match(error.message, message);
    return true;
  };
}

test('conformance', async () => {
  assert.ok(scenes.length >= 5);
  for (const scene of scenes) {
    const { backend, positions } = await runScene({ scene, entry: 'billow-physics' });
    assert.equal(backend, 'cpu');
    assertConforms(scene, positions);
  }
});

test("the package has the engine's version", () => {
  const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url)));
  assert.equal(manifest.version, version);
});

test('the element can be imported where there is no DOM', async () => {
  assert.equal(typeof (await import('billow-physics/element')).BillowView, 'function');
});

test("every parameter starts at its table's default, and takes it back", async (t) => {
  const world = await worldFor(t);
  for (const [kind, { parameters }] of Object.entries(kinds)) {
    if (kind === 'emitter') world.add('particles', { dimensions: 3 });
    const body = world.add(kind);
    for (const parameter of parameters) {
      assert.deepEqual(body.get(parameter.name), parameter.default, parameter.name);
      body.set({ [parameter.name]: parameter.default });
    }
  }
});

test('values come back as they were given', async (t) => {
  const world = await worldFor(t);
  const start = Float32Array.from({ length: 12 }, (_, i) => i / 3);
  const given = { cols: 2, rows: 2, pins: [3, 1], floor: -0.1, seed: 2 ** 32 - 1, start };
  const lattice = world.add('lattice', given);
  for (const [name, value] of Object.entries(given)) assert.deepEqual(lattice.get(name), value);
  assert.deepEqual(await lattice.positions(), start);
  assert.equal(world.add('particles', { count: 'auto' }).get('count'), 'auto');
});

test('a particle falls as the closed form says', async (t) => {
  const world = await worldFor(t);
  const body = world.add('particles', { count: 3, gravity: [0, 100] });
  body.write([10, 20, 5, 0], 2);
  world.step(0.01, 10);
  const into = new Float32Array(4);
  assert.equal(await body.state({ first: 2, into }), into);
  const expected = [10.5, 20 + (100 * 0.01 ** 2 * 10 * 11) / 2, 5, 10];
  expected.forEach((x, i) => assert.ok(Math.abs(into[i] - x) < 1e-4, `${into}`));
  assert.deepEqual(await body.velocities({ first: 2, count: 1 }), into.slice(2));
});

test('a grabbed node follows its target until it is released; reset undoes all', async (t) => {
  const world = await worldFor(t);
  const lattice = world.add('lattice', { cols: 6, rows: 6 });
  const start = await lattice.state();
  const node = async () => [...(await lattice.positions({ first: 20, count: 1 }))];
  lattice.grab(20, 1, 2, 3);
  world.step(1 / 60, 3);
  assert.deepEqual(await node(), [1, 2, 3]);
  lattice.release(20);
  world.step(1 / 60);
  assert.ok((await node())[2] < 3);
  world.reset();
  assert.deepEqual(await lattice.state(), start);
});

test('bad options are refused by name', async () => {
  await assert.rejects(createWorld({ backend: 'cuda' }), refusal('backend', /"cuda"/));
  await assert.rejects(createWorld({ bakend: 'cpu' }), refusal('bakend', /unknown option/));
  await assert.rejects(createWorld({ device: {} }), refusal('device', /GPUDevice/));
  await assert.rejects(createWorld('cpu'), refusal('options', /an object/));
  await assert.rejects(createWorld({ backend: 'gpu' }), refusal('backend', /adapter/, 'no_device'));
});

test('bad parameters are refused by name, and change nothing', async (t) => {
  const world = await worldFor(t);
  assert.throws(() => world.add('jelly'), refusal('kind', /"lattice".*"jelly"/));
  const lattice = world.add('lattice', { cols: 4, rows: 4 });
  const start = await lattice.state();
  for (const [parameters, key, message] of [
    [{ stifness: 1 }, 'stifness', /nearest is "stiffness"/],
    [{ stiffness: 2 }, 'stiffness', /from 0 to 1, not 2/],
    [{ cols: 2.5 }, 'cols', /whole number/],
    [{ cols: '8' }, 'cols', /not "8"/],
    [{ gravity: NaN }, 'gravity', /not -?nan/],
    [{ mass: null }, 'mass', /not none/],
    [{ mass: {} }, 'mass', /object/],
    [{ mass: 1n }, 'mass', /not 1/],
    [{ pins: [0, '1'] }, 'pins[1]', /a number/],
    [{ pins: [16] }, 'pins', /node 16/],
    [{ start: [[0, 0, 0]] }, 'start[0]', /a number/],
    [{ start: new Float32Array(9) }, 'start', /3 rows/],
  ]) {
    assert.throws(() => lattice.set({ wind: 5, ...parameters }), refusal(key, message));
  }
  assert.throws(() => world.step(undefined), refusal('frame_time', /nan/));
  assert.throws(() => world.step(0.01, 1.5), refusal('frames', /1\.5/));
  assert.throws(() => lattice.grab(-1, 0, 0, 0), refusal('node', /-1/));
  assert.throws(() => lattice.grab(0, [0, 0, 0]), refusal('target', /nan/));
  assert.throws(() => lattice.write([1, 2, 3]), refusal('rows', /6 numbers/));
  await assert.rejects(lattice.positions({ first: 10, count: 7 }), refusal('slice', /16 elements/));
  await assert.rejects(lattice.positions({ count: 1e9 }), refusal('slice', /16 elements/));
  await assert.rejects(lattice.positions({ into: new Float32Array(3) }), refusal('into', /48/));
  assert.equal(lattice.get('wind'), 0);
  assert.deepEqual(await lattice.state(), start);
});

test('a body that cannot fit is refused, and the world goes on', async (t) => {
  const world = await worldFor(t);
  const tooMany = (key) => refusal(key, /too many/, 'out_of_memory');
  assert.throws(() => world.add('particles', { count: 2e9 }), tooMany('count'));
  assert.throws(() => world.add('particles', { count: 2 ** 28 }), tooMany('count'));
  assert.throws(() => world.add('lattice', { cols: 40_000, rows: 40_000 }), tooMany('cols'));
  assert.equal(world.add('particles').count, 10_000);
});

test('what has been freed says so', async () => {
  const world = await createWorld();
  const [first, second] = [world.add('lattice'), world.add('particles')];
  const { vertices } = first;
  first.remove();
  first.remove();
  assert.deepEqual(world.bodies, [second]);
  assert.throws(() => first.count, refusal('', /removed/, 'stale_handle'));
  assert.throws(() => vertices.update(), refusal('', /removed/, 'stale_handle'));
  world.dispose();
  world.dispose();
  assert.throws(() => world.step(0.01), refusal('', /disposed/, 'stale_handle'));
  await assert.rejects(second.positions(), refusal('', /disposed/, 'stale_handle'));
});

test("a tilted plane's vertices have its normal, and outlast a growth of memory", async (t) => {
  const world = await worldFor(t);
  // z = 0.75 x, whose normal is (-0.6, 0, 0.8).
  const start = [0, 1, 0, 1, 1, 0.75, 2, 1, 1.5, 0, 0, 0, 1, 0, 0.75, 2, 0, 1.5];
  const { vertices } = world.add('lattice', { cols: 3, rows: 2, start });
  vertices.update();
  const early = vertices.array(1);
  world.add('particles', { count: 4e6 });
  assert.equal(early.length, 0, 'the memory has grown');
  const normals = vertices.array(1);
  assert.equal(normals.length, 24);
  normals.forEach((x, i) => assert.ok(Math.abs(x - [-0.6, 0, 0.8, 0][i % 4]) < 1e-6));
  assert.deepEqual([...vertices.triangles()], [0, 3, 1, 1, 3, 4, 1, 4, 2, 2, 4, 5]);
  assert.deepEqual([...vertices.uvs()], [0, 1, 0.5, 1, 1, 1, 0, 0, 0.5, 0, 1, 0]);
});

test('memory grows in few steps, since each can set off a collection', async (t) => {
  const world = await worldFor(t);
  const engine = await import('../dist/wasm.js');
  const sizes = new Set();
  for (const end = 2 * engine.bytes.length; engine.bytes.length < end;) {
    world.add('particles', { count: 20_000 });
    sizes.add(engine.bytes.length);
  }
  assert.ok(sizes.size <= 6, `${sizes.size}`);
});

test('E4: making and freeing bodies leaves the heap level', async () => {
  const dist = new URL('../dist', import.meta.url).href;
  const { before, after } = await churn({ dist, backend: 'cpu' });
  assert.ok(Math.abs(after.heapEnd - before.heapEnd) < 4096, `${before.heapEnd} ${after.heapEnd}`);
});
