// The package in a plain page, with WebGPU and without.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { useBrowser } from './support/browser.js';
import { churn } from './support/churn.js';
import { assertConforms, runScene, scenes } from './support/conformance.js';
import { imitateHardware, imitatePhone, spyOnGraphics } from './support/spy.js';

const plain = 'web/tests/pages/plain.html';
const entry = 'billow-physics';

async function checkScenes(page, chosen, backend, expectedBackend) {
  for (const scene of chosen) {
    const result = await page.evaluate(runScene, { scene, entry, backend });
    assert.equal(result.backend, expectedBackend);
    assertConforms(scene, result.positions);
  }
}

// One device for all of a page's scenes, so that each shader is compiled once.
function openTestDevice(page) {
  return page.evaluate(async () => {
    globalThis.testDevice = await (await import('billow-physics')).openDevice();
  });
}

describe('with WebGPU', () => {
  const open = useBrowser('webgpu');

  test('conformance', () =>
    open(plain, {}, async (page) => {
      await openTestDevice(page);
      await checkScenes(page, scenes, 'gpu', 'gpu');
    }));

  test("E2: conformance with the schedules of hardware, at a phone's limits", () =>
    open(plain, { scripts: [imitateHardware, imitatePhone] }, async (page) => {
      await openTestDevice(page);
      const small = scenes.filter(({ name }) => name !== 'lattice-default');
      await checkScenes(page, small, 'gpu', 'gpu');
    }));

  test('"auto" takes hardware for a large body, and never a software adapter', async () => {
    const choose = async () => {
      const world = await (await import('billow-physics')).createWorld();
      world.add('lattice', { cols: 300, rows: 300 });
      return world.backend;
    };
    await open(plain, {}, async (page) => assert.equal(await page.evaluate(choose), 'cpu'));
    await open(plain, { scripts: [imitateHardware] }, async (page) =>
      assert.equal(await page.evaluate(choose), 'gpu'),
    );
  });

  test('only a world with a device downloads the GPU back end, and is told if it cannot', () =>
    open(plain, { expected: /Failed to load resource/ }, async (page) => {
      const stepOn = async (backend) => {
        const { createWorld } = await import('billow-physics');
        try {
          const world = await createWorld({ backend });
          world.add('particles', { count: 1 });
          world.step(1 / 60);
          await world.finish();
          return world.backend;
        } catch ({ kind, message }) {
          return `${kind}: ${message}`;
        }
      };
      await page.route('**/wasm-gpu.js', (route) => route.abort());
      assert.equal(await page.evaluate(stepOn, 'cpu'), 'cpu');
      assert.match(await page.evaluate(stepOn, 'gpu'), /^io: the GPU back end did not load/);
    }));

  test('both back ends give the same vertex streams', () =>
    open(plain, {}, async (page) => {
      const [cpu, gpu] = await page.evaluate(async () => {
        const { createWorld } = await import('billow-physics');
        const streamsOn = async (backend) => {
          const world = await createWorld({ backend });
          const body = world.add('lattice', { cols: 19, rows: 11 });
          body.write([0, 0, 1, 3, 4, 0], 30);
          body.vertices.update();
          if (backend === 'cpu') return [0, 1].flatMap((i) => [...body.vertices.array(i)]);
          const size = body.count * 16;
          const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
          const copy = world.device.createBuffer({ size: 2 * size, usage });
          const encoder = world.device.createCommandEncoder();
          for (const i of [0, 1]) {
            encoder.copyBufferToBuffer(body.vertices.buffer(i), 0, copy, i * size, size);
          }
          world.device.queue.submit([encoder.finish()]);
          await copy.mapAsync(GPUMapMode.READ);
          return [...new Float32Array(copy.getMappedRange())];
        };
        return [await streamsOn('cpu'), await streamsOn('gpu')];
      });
      assert.deepEqual(cpu.slice(120, 124), [0, 0, 1, 5]);
      assert.equal(gpu.length, cpu.length);
      cpu.forEach((x, i) => assert.ok(Math.abs(x - gpu[i]) < 1e-4, `number ${i}`));
    }));

  test('reads see the state at their call; sizes and losses are errors', () =>
    open(plain, {}, async (page) => {
      const result = await page.evaluate(async () => {
        const { createWorld } = await import('billow-physics');
        const world = await createWorld({ backend: 'gpu' });
        const body = world.add('particles', { start: [1, 2, 0, 0], gravity: [0, 0] });
        const early = body.positions();
        body.write([3, 4, 0, 0]);
        const reads = (await Promise.all([early, body.positions()])).map((xy) => [...xy]);
        const outcome = async (action) => {
          try {
            return await action();
          } catch ({ kind, message }) {
            return `${kind}: ${message}`;
          }
        };
        const huge = await outcome(() => world.add('particles', { count: 2e9 }));
        const time = await world.timeStep(1 / 60);
        world.device.destroy();
        const read = await outcome(() => body.positions());
        const step = await outcome(() => world.step(1 / 60));
        world.dispose();
        return { reads, huge, time, read, step };
      });
      assert.deepEqual(result.reads, [
        [1, 2],
        [3, 4],
      ]);
      assert.match(result.huge, /^out_of_memory: count .* too many/);
      assert.ok(result.time >= 0);
      assert.match(result.read, /^device: the GPU device was lost/);
      assert.match(result.step, /^device: /);
    }));

  test("a step that the GPU refuses is an error, and a page's own mistake is not", () =>
    open(plain, { scripts: [spyOnGraphics], expected: /usage/i }, async (page) => {
      const outcomes = await page.evaluate(async () => {
        const world = await (await import('billow-physics')).createWorld({ backend: 'gpu' });
        world.add('particles', { count: 1 });
        const step = () =>
          world.timeStep(1 / 60).then(
            () => 'done',
            ({ kind, message }) => `${kind}: ${message}`,
          );
        world.device.createBuffer({ size: 4, usage: 0 });
        const first = await step();
        for (const buffer of spy.buffers)
          if (buffer.usage & GPUBufferUsage.STORAGE) buffer.destroy();
        return [first, await step()];
      });
      assert.equal(outcomes[0], 'done');
      assert.match(outcomes[1], /^device: the GPU failed: .*destroyed/);
    }));

  test("E4: making and freeing bodies leaves the heap and the GPU's buffers level", () =>
    open(plain, { scripts: [spyOnGraphics] }, async (page) => {
      const { before, after } = await page.evaluate(churn, { dist: '/web/dist', backend: 'gpu' });
      assert.ok(Math.abs(after.heapEnd - before.heapEnd) < 4096);
      assert.deepEqual([before.buffers, after.buffers], [0, 0]);
      await page.waitForFunction(() => spy.devices[0].lost);
    }));
});

describe('without WebGPU', () => {
  const open = useBrowser('webgl');

  test('E1: the same calls conform on WebAssembly', () =>
    open(plain, {}, (page) => checkScenes(page, scenes, 'auto', 'cpu')));
});
