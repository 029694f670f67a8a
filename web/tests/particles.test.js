// Pools, emitters and forces: the API, the three.js object and the element.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { find, look, useBrowser } from './support/browser.js';
import { near } from './support/checks.js';
import { checkBursts, dropBursts } from './support/particles.js';
import { imitatePhone, spyOnGraphics } from './support/spy.js';
import { addView, blank, waitForFrames } from './support/view.js';

const plain = 'web/tests/pages/plain.html';
const viewport = { width: 320, height: 240 };

test('P4: bursts and hits in Node', async () => checkBursts(await dropBursts('cpu')));

test('mistakes are refused by name', async (t) => {
  const world = await (await import('billow-physics')).createWorld();
  t.after(() => world.dispose());
  const pool = world.add('particles', { dimensions: 3 });
  assert.throws(() => world.add('emitter', { rate: -1 }), { key: 'rate' });
  assert.throws(() => world.add('emitter', { lifetime: [-1, 1] }), { key: 'lifetime' });
  assert.throws(() => pool.set({ capacity: 2e9 }), { key: 'capacity' });
  const emitter = world.add('emitter', { rate: 100, lifetime: 3 });
  assert.throws(() => emitter.burst(1.5), { key: 'count' });
  assert.throws(() => emitter.burst(1, [0, 0]), { key: 'position' });
  assert.throws(() => pool.burst(1), /is for an emitter/);
  assert.throws(() => world.add('particles').hits(), /in 3D or with a capacity/);
  near(pool.neededCapacity(), 305, 5);
});

// The camera shows 40 px a metre. A green wall covers the lower half, at z = 0.
async function buildScene(kind) {
  const THREE = await import(kind === 'classic' ? 'three' : 'three/webgpu');
  const { createSprites, createWorld } = await import('billow-physics/three');
  const renderer =
    kind === 'classic'
      ? new THREE.WebGLRenderer()
      : new THREE.WebGPURenderer({ forceWebGL: kind === 'fallback', alpha: false });
  renderer.setSize(innerWidth, innerHeight);
  document.body.append(renderer.domElement);
  const world = await createWorld(renderer);
  const look = { color: [1, 0, 0], end_color: [0, 0, 1], size: 1, streak: 0.5 };
  const dust = world.add('particles', { dimensions: 3, capacity: 8, gravity: [0, 0, 0], ...look });
  const emitter = world.add('emitter', { rate: 0, direction: [1, 0, 0], speed: 4, lifetime: 1 });
  emitter.burst(1, [-2, 1.5, -1]);
  emitter.burst(1, [-2, -1.5, -1]);
  const wall = new THREE.Mesh(
    new THREE.PlaneGeometry(8, 3).translate(0, -1.5, 0),
    new THREE.MeshBasicMaterial({ color: 'green' }),
  );
  const scene = new THREE.Scene().add(wall, await createSprites(dust));
  const camera = new THREE.OrthographicCamera(-4, 4, 3, -3).translateZ(5);
  const render = (frames) =>
    new Promise((resolve) => {
      if (frames > 0) world.step(1 / 60, frames);
      requestAnimationFrame(() => resolve(renderer.render(scene, camera)));
    });
  Object.assign(globalThis, { world, dust, render });
  return world.backend;
}

function testSprites(open, name, kind, backend, scripts = []) {
  test(name, () =>
    open(plain, { viewport, scripts: [...scripts, spyOnGraphics] }, async (page) => {
      assert.equal(await page.evaluate(buildScene, kind), backend);
      const after = async (frames, name) => {
        await page.evaluate((frames) => render(frames), frames);
        const picture = await look(page, name);
        return {
          red: find(picture, (r, g, b) => r > 40 && r > b),
          blue: find(picture, (r, g, b) => b > 40 && b > r),
        };
      };
      const { red } = await after(1);
      near(red.x, 82, 3);
      near(red.y, 60, 1.5);
      near(red.bottom - red.top, 33, 6);
      const { blue } = await after(44, `sprites-${kind}`);
      near(blue.y, 60, 1.5);
      near(blue.right, 215, 5);
      near(blue.left, 130, 15);
      const gone = await after(20);
      assert.equal(gone.red.count + gone.blue.count, 0);
      assert.equal(await page.evaluate(() => spy.readBytes), 0);

      await page.evaluate(() => {
        dust.set({ capacity: 300 });
        world.bodies[1].burst(1, [2, -1.5, 1]);
      });
      near((await after(1)).red.y, 180, 1.5);
      await page.evaluate(() => world.dispose());
      assert.equal((await after(0)).red.count, 0);
    }),
  );
}

function testScenes(open, scenes, backend) {
  test(`the element shows ${scenes.join(', ')}`, () =>
    open(blank, { viewport }, async (page) => {
      for (const scene of scenes) {
        await addView(page, { scene, paused: '', bare: '' });
        await waitForFrames(page, 2);
        const before = await look(page);
        assert.equal(await page.evaluate(() => view.stats.backend), backend);
        assert.ok(await page.evaluate(() => view.body.count < 100_000));
        await page.evaluate(() => (view.body.world.step(1 / 60, 45), view.set({})));
        await waitForFrames(page, 2);
        const { data } = await look(page, `${scene}-${backend}`);
        const lit = data.filter((level, i) => level > before.data[i] + 20).length;
        assert.ok(lit > 300, `${scene} lights ${lit}`);
        await page.evaluate(() => view.remove());
      }
    }));
}

describe('with WebGPU', () => {
  const open = useBrowser('webgpu');
  testSprites(open, "E2: sprites without readback, at a phone's limits", 'webgpu', 'gpu', [
    imitatePhone,
  ]);
  testScenes(open, ['sparks'], 'WebGPU');
});

describe('without WebGPU', () => {
  const open = useBrowser('webgl');
  testSprites(open, 'sprites with WebGPURenderer on WebGL2', 'fallback', 'cpu');
  testSprites(open, 'sprites with the classic WebGLRenderer', 'classic', 'cpu');
  testScenes(open, ['rain', 'snow', 'fountain', 'vortex'], 'WebAssembly');
});
