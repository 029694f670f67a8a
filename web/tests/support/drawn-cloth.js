// Cloth in a user's three.js scene and in the element, on any way of drawing.
import assert from 'node:assert/strict';

import { eventually, find, look } from './browser.js';
import { near } from './checks.js';
import { addView, positions, waitForFrames } from './view.js';

export const red = (r, g, b) => r > 90 && g < 0.5 * r && b < 0.5 * r;

// A square of 2 m that hangs from its top edge before a wall, at 40 px a metre. Its texture is red
// for u below a half and blue above. It has no index, and its attributes are interleaved.
async function hangGeometry(kind) {
  const THREE = await import(kind === 'classic' ? 'three' : 'three/webgpu');
  const { ClothMesh, createWorld } = await import('billow-physics/three');
  const renderer =
    kind === 'classic'
      ? new THREE.WebGLRenderer()
      : new THREE.WebGPURenderer({
          forceWebGL: kind === 'fallback',
          device: globalThis.testDevice,
        });
  renderer.setSize(innerWidth, innerHeight);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);

  const { position, uv } = new THREE.PlaneGeometry(2, 2, 4, 4).toNonIndexed().attributes;
  const rows = Array.from({ length: uv.count }, (_, i) => [
    ...uv.array.subarray(2 * i, 2 * i + 2),
    ...position.array.subarray(3 * i, 3 * i + 3),
  ]);
  const data = new THREE.InterleavedBuffer(new Float32Array(rows.flat()), 5);
  const geometry = new THREE.BufferGeometry()
    .setAttribute('uv', new THREE.InterleavedBufferAttribute(data, 2, 0))
    .setAttribute('position', new THREE.InterleavedBufferAttribute(data, 3, 2));
  const map = new THREE.DataTexture(new Uint8Array([255, 0, 0, 255, 0, 0, 255, 255]), 2, 1);
  map.needsUpdate = true;

  const readBefore = spy.readBytes;
  const world = await createWorld(renderer);
  const material = new THREE.MeshLambertMaterial({ map, side: THREE.DoubleSide });
  const cloth = new ClothMesh(world, geometry, material, { pin_region: [-1, 1, 0, 1, 1, 0] });
  cloth.castShadow = true;

  const wall = new THREE.Mesh(
    new THREE.PlaneGeometry(20, 20).translate(0, 0, -2),
    new THREE.MeshLambertMaterial({ color: 'lime' }),
  );
  wall.receiveShadow = true;
  const light = new THREE.DirectionalLight('white', 3);
  light.position.set(-4, 0, 4);
  light.castShadow = true;
  const scene = new THREE.Scene().add(cloth, wall, light);
  const camera = new THREE.OrthographicCamera(-4, 4, 3, -3).translateZ(5);
  cloth.body.set({ pin_velocity: [0, -3, 0] });
  for (let i = 0; i < 2; ++i) {
    world.step(1 / 60, 10);
    await new Promise(requestAnimationFrame);
    renderer.render(scene, camera);
  }
  const readBytes = spy.readBytes - readBefore;
  const ys = (await cloth.body.positions()).filter((_, i) => i % 3 === 1);
  return { backend: world.backend, readBytes, top: Math.max(...ys), bottom: Math.min(...ys) };
}

/** In a page of 320 by 240 px that has the spy. */
export async function checkGeometry(page, kind, expected) {
  const { backend, readBytes, top, bottom } = await page.evaluate(hangGeometry, kind);
  assert.equal(backend, expected);
  assert.ok(readBytes <= 32, 'only the counts of contacts are read back');
  near(top, 0, 0.01);
  const picture = await look(page, `three-cloth-${kind}`);
  const middle = 120 - 20 * (top + bottom);
  for (const [what, colour, x] of [
    ['red', red, 140],
    ['blue', (r, g, b) => red(b, g, r), 180],
    ['shadow', (r, g, b) => r + g + b < 60, 240],
  ]) {
    const found = find(picture, colour);
    near(found.x, x, 4, what);
    near(found.y, middle, 4, what);
  }
}

/** In a page of 240 by 240 px that has loaded the element. */
export async function dragFlag(page, graphics) {
  const settings = 'sheet_vertices=[7,5]&wind=[0,0,0]&gravity=[0,0,0]&stretch=30&substeps=6';
  // Contact's idle dispatches would take a software adapter as long as all the rest.
  const apart = graphics === 'webgpu' ? '&self_collision=false' : '';
  await addView(page, { scene: 'flag', bare: '', settings: settings + apart });
  await waitForFrames(page, 2);
  const flag = find(await look(page), red);
  assert.ok(flag.count > 1500);
  const before = await positions(page);
  await page.evaluate(() => view.toggleAttribute('strain'));
  await waitForFrames(page, 2);
  assert.equal(find(await look(page), red).count, 0, 'nothing is strained');

  await page.mouse.move(flag.x, flag.y);
  await page.mouse.down();
  await page.mouse.move(flag.x + 40, flag.y + 40);
  await eventually(async () => {
    // The middle vertex, which is under the pointer.
    assert.ok((await positions(page))[3 * 17 + 1] < before[3 * 17 + 1] - 0.1);
    assert.ok(find(await look(page, `strain-${graphics}`), red).count > 50);
  });
}
