// Bodies in a user's own three.js scene, with a stock material, a light and a shadow.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { find, look, useBrowser } from './support/browser.js';
import { near } from './support/checks.js';
import { imitatePhone, spyOnGraphics } from './support/spy.js';

const viewport = { width: 320, height: 240 };

async function buildScene({ kind, backend }) {
  const THREE = await import(kind === 'classic' ? 'three' : 'three/webgpu');
  const { BodyMesh, BodyPoints, createWorld } = await import('billow-physics/three');
  const renderer =
    kind === 'classic'
      ? new THREE.WebGLRenderer()
      : new THREE.WebGPURenderer({ forceWebGL: kind === 'fallback' });
  renderer.setSize(innerWidth, innerHeight);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);

  const world = await createWorld(renderer, { backend });
  const sheet = world.add('lattice', { cols: 12, rows: 12, spacing: 0.2, pins: 'none' });
  const material = new THREE.MeshStandardMaterial({ color: 'red', side: THREE.DoubleSide });
  const mesh = new BodyMesh(sheet, material);
  mesh.castShadow = true;

  const dust = world.add('particles', { count: 300, box: [1, 1], gravity: [0, 0], max_speed: 0 });
  const points = new BodyPoints(
    dust,
    new THREE.PointsMaterial({ color: 'blue', sizeAttenuation: false }),
  );
  points.position.set(-3, 1, 0);

  const wall = new THREE.Mesh(
    new THREE.PlaneGeometry(20, 20).translate(0, 0, -2),
    new THREE.MeshLambertMaterial({ color: 'lime' }),
  );
  wall.receiveShadow = true;
  const light = new THREE.DirectionalLight('white', 3);
  light.position.set(-4, 0, 4);
  light.castShadow = true;
  const scene = new THREE.Scene().add(mesh, points, wall, light);
  const camera = new THREE.OrthographicCamera(-4, 4, 3, -3).translateZ(5);
  const render = () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => resolve(renderer.render(scene, camera)));
    });
  Object.assign(globalThis, { world, sheet, dust, mesh, render });
  await render();
  return world.backend;
}

async function survey(page, name) {
  const picture = await look(page, name);
  return {
    sheet: find(picture, (r, g, b) => r > 100 && g < 90 && b < 90),
    shadow: find(picture, (r, g, b) => r + g + b < 60),
    dust: find(picture, (r, g, b) => b > 200 && r + g < 100),
  };
}

// The camera shows 40 px a unit, and the light throws the shadow 2 units to the right.
function testScene(open, name, { kind, backend, expected, scripts = [] }) {
  test(name, () =>
    open(
      'web/tests/pages/plain.html',
      { viewport, scripts: [...scripts, spyOnGraphics] },
      async (page) => {
        assert.equal(await page.evaluate(buildScene, { kind, backend }), expected);
        const start = await survey(page, `three-${kind}-${expected}`);
        near(start.sheet.x, 160, 4);
        near(start.sheet.count, 88 ** 2, 800);
        near(start.shadow.x, 240, 10);
        assert.ok(start.dust.count > 150);
        near(start.dust.x, 60, 4);

        const drop = await page.evaluate(async () => {
          const readBefore = spy.readBytes;
          for (let i = 0; i < 5; ++i) {
            world.step(1 / 60, 8);
            await render();
          }
          if (spy.readBytes !== readBefore) throw new Error('drawing read the GPU back');
          const ys = (await sheet.positions()).filter((_, i) => i % 3 === 1);
          return -ys.reduce((a, b) => a + b) / ys.length;
        });
        assert.ok(drop > 0.5);
        const fallen = await survey(page);
        near(fallen.sheet.y, 120 + 40 * drop, 4);
        near(fallen.shadow.y, 120 + 40 * drop, 6);

        await page.evaluate(async () => {
          // What three.js takes to be its own buffers must survive this.
          mesh.geometry.dispose();
          await render();
          world.step(1 / 60);
          await world.finish();
          sheet.set({ cols: 6, rows: 21 });
          dust.set({ count: 0 });
          await render();
          // On the CPU, this makes the memory grow under the attributes.
          world.add('particles', { count: 1e6 });
          await render();
        });
        const resized = await survey(page);
        near(resized.sheet.right - resized.sheet.left, 40, 4);
        near(resized.sheet.bottom - resized.sheet.top, 160, 4);
        assert.equal(resized.dust.count, 0);

        const found = await page.evaluate(async () => {
          const { Box3, Raycaster, Vector3 } = await import('three');
          return {
            height: new Box3().setFromObject(mesh).getSize(new Vector3()).y,
            hits: new Raycaster(new Vector3(0.03, 0.05, 5)).intersectObject(mesh).length,
          };
        });
        near(found.height, expected === 'gpu' ? 0 : 4, 0.1);
        assert.equal(found.hits, expected === 'gpu' ? 0 : 1);

        await page.evaluate(() => {
          // This leaves an upload that is due, of streams that are then freed.
          world.step(1 / 60);
          mesh.geometry.update();
          world.dispose();
          return render();
        });
        assert.equal((await survey(page)).sheet.count, 0);
      },
    ),
  );
}

describe('with WebGPU', () => {
  const open = useBrowser('webgpu');
  testScene(open, 'WebGPURenderer draws without readback', { kind: 'webgpu', expected: 'gpu' });
  testScene(open, "E2: WebGPURenderer at a phone's limits", {
    kind: 'webgpu',
    expected: 'gpu',
    scripts: [imitatePhone],
  });
  testScene(open, 'WebGPURenderer draws a world on the CPU', {
    kind: 'webgpu',
    backend: 'cpu',
    expected: 'cpu',
  });

  test("a world on the user's device outlives its renderer", () =>
    open('web/tests/pages/plain.html', {}, async (page) => {
      const position = await page.evaluate(async () => {
        const { PerspectiveCamera, WebGPURenderer } = await import('three/webgpu');
        const { BodyPoints, createWorld } = await import('billow-physics/three');
        const device = await (await import('billow-physics')).openDevice();
        const renderer = new WebGPURenderer({ device });
        const world = await createWorld(renderer);
        const dust = world.add('particles', { start: [1, 2, 0, 0] });
        renderer.render(new BodyPoints(dust), new PerspectiveCamera());
        await renderer.dispose();
        return [...(await dust.positions())];
      });
      assert.deepEqual(position, [1, 2]);
    }));
});

describe('without WebGPU', () => {
  const open = useBrowser('webgl');
  testScene(open, 'WebGPURenderer on WebGL2', { kind: 'fallback', expected: 'cpu' });
  testScene(open, 'the classic WebGLRenderer', { kind: 'classic', expected: 'cpu' });
});
