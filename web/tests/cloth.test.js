// Cloth and colliders: in Node, in three.js and in the element.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { BillowError } from 'billow-physics';
import { ClothMesh, ColliderMesh } from 'billow-physics/three';
import { BoxGeometry, BufferGeometry, PlaneGeometry } from 'three';

import { find, look, useBrowser } from './support/browser.js';
import { near, worldFor } from './support/checks.js';
import { hangStrip } from './support/cloth.js';
import { checkGeometry, dragFlag, red } from './support/drawn-cloth.js';
import { spyOnGraphics } from './support/spy.js';
import { blank, findView, front } from './support/view.js';

const plain = 'web/tests/pages/plain.html';
const square = { positions: [0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1], triangles: [0, 2, 1, 1, 2, 3] };

describe('in Node', () => {
  test('a hanging strip lengthens by ρgL²/2K', async () => {
    near(await hangStrip({ backend: 'cpu' }), 1, 0.05);
  });

  test('a bad mesh throws an Error that names the cause, and changes nothing', async (t) => {
    const world = await worldFor(t);
    const cloth = world.add('cloth', { mesh: square });
    for (const [mesh, message] of [
      [{ ...square, triangles: [0, 1, 4] }, /index 4 in triangle 0, but only 4 vertices/],
      [{ ...square, triangles: [0, 1, -1] }, /triangles\[2\] must be a vertex's index, not -1/],
      [{ ...square, triangles: [0, 1.5, 2] }, /triangles\[1\] must be a vertex's index, not 1.5/],
      [{ ...square, triangles: [] }, /no triangles/],
      [{ ...square, triangles: [0, 1] }, /three indices/],
      [{ ...square, positions: square.positions.with(4, NaN) }, /nan in row 1/],
      [{ ...square, uvs: [0, 0] }, /a u and a v for each vertex/],
      [{ ...square, indices: [] }, /"indices"; the options are positions, triangles, uvs/],
      [{ positions: square.positions }, /mesh.triangles must be an array of numbers/],
      [square.positions, /mesh must be an object with positions and triangles/],
      ['shirt.obj', /mesh must be a mesh/],
    ]) {
      const refused = (error) => error instanceof BillowError && message.test(error.message);
      assert.throws(() => world.add('cloth', { mesh }), refused);
      assert.throws(() => cloth.set({ mesh }), refused);
    }
    assert.throws(() => world.add('cloth', { density: 0 }), /density must be a number from/);
    assert.throws(() => new ClothMesh(world, new BufferGeometry()), /attributes.position must be/);
    assert.equal(world.bodies.length, 1);
    assert.deepEqual([...cloth.get('mesh').triangles], square.triangles);
  });

  test('a mesh is known by its numbers, and not by its object', async (t) => {
    const world = await worldFor(t);
    const mesh = structuredClone(square);
    const cloth = world.add('cloth', { mesh });
    world.step(1 / 60, 10);
    cloth.set({ mesh: cloth.get('mesh') });
    assert.ok((await cloth.positions())[1] < -0.01, 'the same mesh does not restart it');
    mesh.positions[0] = -1;
    cloth.set({ mesh });
    near((await cloth.positions())[0], -1, 1e-6);
  });

  test("a geometry's seams are welded and reported, and its looks are kept", async (t) => {
    const world = await worldFor(t);
    const box = new BoxGeometry();
    box.setAttribute('uv1', box.attributes.uv.clone());
    const { body, geometry } = new ClothMesh(world, box);
    const { repairs, warnings, substeps } = body.report();
    assert.equal(repairs.weldedVertices, 24 - 8);
    assert.match(warnings[0], /16/);
    assert.ok(substeps >= 1);
    assert.deepEqual(geometry.groups, box.groups);
    assert.deepEqual([...geometry.index.array], [...box.index.array]);
    for (const name of ['uv', 'uv1']) {
      assert.deepEqual(geometry.attributes[name].array, box.attributes.uv.array);
    }

    // As many corners as vertices, in another order.
    const soup = new PlaneGeometry().toNonIndexed().setIndex([3, 4, 5, 0, 1, 2]);
    const { uv } = new ClothMesh(world, soup).geometry.attributes;
    assert.deepEqual(uv.array, soup.attributes.uv.array);
  });

  test('a moving collider lifts cloth, and its mesh follows it', async (t) => {
    const world = await worldFor(t);
    const cloth = world.add('cloth', { sheet_vertices: [5, 5], thickness: 0.01 });
    const lift = world.add('collider', { shape: 'box', center: [0, -0.6, 0], size: [2, 1, 2] });
    const mesh = new ColliderMesh(lift);
    lift.set({ velocity: [0, 0.5, 0], size: [3, 1, 3] });
    world.step(1 / 60, 60);
    near((await cloth.positions())[1], 0.405, 0.003);
    near((await cloth.normals())[1], 1, 1e-3);
    near(Math.max(...(await cloth.strains())), 0, 1e-3);
    assert.deepEqual(lift.solid().halfSize, [1.5, 0.5, 1.5]);
    mesh.updateMatrixWorld();
    near(mesh.matrixWorld.elements[13], -0.1, 1e-5);
    assert.equal(Math.max(...mesh.geometry.attributes.position.array), 1.5);
    assert.throws(() => lift.report(), /report\(\) is for a cloth/);
  });
});

describe('without WebGPU', () => {
  const open = useBrowser('webgl');

  for (const kind of ['fallback', 'classic']) {
    test(`a geometry becomes cloth: ${kind} renderer`, () =>
      open(plain, { viewport: { width: 320, height: 240 }, scripts: [spyOnGraphics] }, (page) =>
        checkGeometry(page, kind, 'cpu'),
      ));
  }

  test('the flag is dragged by a ray, and its heat map shows the pull', () =>
    open(blank, { viewport: { width: 240, height: 240 } }, (page) => dragFlag(page, 'webgl')));

  test('the demo page shows each cloth scene, and its panel reaches every cloth', () =>
    open(front, { reducedMotion: 'reduce' }, async (page) => {
      for (const [scene, vertices] of Object.entries({
        flag: 73 * 49,
        tablecloth: 69 * 53,
        fabrics: 7 * 27 * 27,
        pile: 21 * 49,
        towel: 17 * 41,
        curtain: 2 * 37 * 72,
      })) {
        if (scene !== 'flag') await page.getByRole('button', { name: scene }).click();
        await findView(page);
        assert.equal(await page.evaluate(() => view.stats.figures.vertices), vertices);
        assert.deepEqual(await page.evaluate(() => view.body.report().warnings), []);
      }
      await page.getByLabel('Settings').click();
      await page.getByRole('combobox', { name: 'fabric' }).selectOption('flag-nylon');
      await page.waitForURL(/curtain.fabric=flag-nylon/);
      await page.getByLabel('Settings').click();
      const curtains = find(await look(page, 'curtain'), red);
      assert.ok(curtains.count > 10_000);
      near(curtains.x, 320, 30);
    }));
});
