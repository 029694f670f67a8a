// Mesh colliders and characters: from arrays, from three.js objects, and in the element.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import { ClothMesh, ColliderMesh, ObjectCollider } from 'billow-physics/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { find, look, root, useBrowser } from './support/browser.js';
import { near, worldFor } from './support/checks.js';
import { checkColumn, checkStart, countStart, dressColumn } from './support/character.js';
import { addView, blank, waitForFrames, waitForSteps } from './support/view.js';

const rogue = join(root, '../shared/corpus/characters/Rogue_cape.glb');

// A level square, whose far edge follows the second bone.
const flap = {
  positions: [-1, 0, -1, 1, 0, -1, -1, 0, 1, 1, 0, 1],
  triangles: [0, 2, 1, 1, 2, 3],
  joints: [0, 0, 1, 1].flatMap((joint) => [joint, 0, 0, 0]),
  weights: [0, 1, 2, 3].flatMap(() => [1, 0, 0, 0]),
  bones: [{ name: 'near' }, { name: 'far', parent: 0, position: [0, 0, 1] }],
};
const shift = (x, y, z) => new THREE.Matrix4().makeTranslation(x, y, z).elements;

describe('from arrays', () => {
  test('a posed bone carries its pins and its skin, and a teleport takes cloth along', async (t) => {
    const world = await worldFor(t);
    const wearer = world.add('collider', { shape: 'mesh', mesh: flap, name: 'é', solid: false });
    const sheet = { sheet_vertices: [4, 4], pins: [0, 3], worn_by: 'é', joint: 'far' };
    const cloth = world.add('cloth', sheet);
    assert.deepEqual([wearer.get('solid'), cloth.get('worn_by')], [false, 'é']);
    assert.deepEqual(wearer.get('mesh').bones[1], flap.bones[1]);
    const drawn = new ColliderMesh(wearer);
    world.settle(1);
    assert.ok((await cloth.positions()).at(-2) < -0.5, 'it has settled');

    wearer.pose([...shift(0, 0, 0), ...shift(0, 0.1, 0)]);
    world.step(1 / 60);
    const before = await cloth.positions();
    near(before[1], 0.1, 1e-6);
    drawn.updateMatrixWorld();
    const { position } = drawn.geometry.attributes;
    for (let i = 0; i < 4; ++i) near(position.getY(i), position.getZ(i) > 0 ? 0.1 : 0, 1e-6);

    wearer.pose([...shift(100, 0, 0), ...shift(100, 0.1, 0)]);
    wearer.teleport();
    const after = await cloth.positions();
    before.forEach((x, i) => near(after[i], x + (i % 3 === 0 ? 100 : 0), 2e-5));
  });

  test('contacts at the start are counted', async () => checkStart(await countStart('cpu')));

  test('bad skins, poses and names are refused by name', async (t) => {
    const world = await worldFor(t);
    const add = (mesh, more) => world.add('collider', { shape: 'mesh', mesh, ...more });
    const wearer = add(flap, { name: 'flap' });
    for (const [action, message] of [
      [() => add({ ...flap, joints: flap.joints.with(0, 7) }), /joint 7 at vertex 0, but only 2/],
      [() => add({ ...flap, joints: flap.joints.with(0, 65_536) }), /joints\[0\] must be a bone's/],
      [() => add({ ...flap, weights: [1] }), /four weights for each vertex/],
      [() => add({ ...flap, bones: [{ parent: 1 }, {}] }), /parent is not an earlier joint/],
      [() => add({ ...flap, bones: [{ name: 3 }] }), /bones\[0\].name must be a string/],
      [() => add({ builtin: 'dragon' }), /figure/],
      [() => add({ builtin: 'figure' }, { clip: 'Fly' }), /Walk/],
      [() => wearer.set({ solid: 1 }), /solid must be true or false/],
      [() => wearer.pose(shift(0, 0, 0)), /must be 2, one for each joint, not 1/],
      [() => wearer.pose([1, 2]), /a multiple of 16/],
      [() => wearer.pose([...shift(NaN, 0, 0), ...shift(0, 0, 0)]), /matrices/],
      [() => world.add('cloth', { worn_by: 'flap', joint: 'neck', pins: [0] }), /near.*far/],
    ]) {
      assert.throws(action, message);
    }
    assert.equal(world.bodies.length, 1);
  });

  test('painted distances hold, and a finer mesh is shown in the place of a coarse one', async (t) => {
    const world = await worldFor(t);
    const coarse = new THREE.PlaneGeometry(1, 1, 3, 3).rotateX(-Math.PI / 2);
    const detail = new THREE.PlaneGeometry(1, 1, 9, 9).rotateX(-Math.PI / 2);
    const distance_weights = Array.from({ length: 16 }, (_, i) => (i < 4 ? 0 : 1));
    const { body, geometry } = new ClothMesh(world, coarse, undefined, {
      detail,
      max_distance: 0.05,
      distance_weights,
    });
    assert.equal(geometry.attributes.position.count, 100);
    world.step(1 / 60, 60);
    const positions = await body.positions();
    near(positions[1], 0, 0.005);
    near(positions.at(-2), -0.05, 0.005);
  });
});

describe('from three.js objects', () => {
  for (const options of [
    { bindMode: 'attached' },
    { bindMode: 'detached' },
    { bindMode: 'attached', mirror: -1 },
  ]) {
    test(`A1: pins do not lag: ${JSON.stringify(options)}`, async () => {
      checkColumn(await dressColumn({ backend: 'cpu', ...options }));
    });
  }

  test('a Mesh lifts cloth as its parent moves', async (t) => {
    const world = await worldFor(t);
    const table = new THREE.Mesh(new THREE.BoxGeometry(1, 1, 1));
    table.scale.set(2, 0.5, 2);
    const lift = new THREE.Group().add(table.translateY(-0.3));
    new ObjectCollider(world, table);
    const cloth = world.add('cloth', { sheet_vertices: [9, 9], thickness: 0.01 });
    for (let frame = 0; frame < 60; ++frame) {
      lift.position.y += 0.005;
      world.step(1 / 60);
    }
    near((await cloth.positions())[1], 0.255, 0.004);
    const { crossings, sunken, warnings } = await world.contacts();
    assert.deepEqual([crossings, sunken, warnings], [0, 0, []]);
  });

  test('a collider has the triangles that three.js draws', async (t) => {
    const world = await worldFor(t);
    const geometry = new THREE.PlaneGeometry();
    geometry.morphAttributes.position = [geometry.clone().translate(0, 0, 2).attributes.position];
    geometry.setDrawRange(0, 5);
    const mesh = new THREE.Mesh(geometry).add(new THREE.Mesh());
    mesh.morphTargetInfluences[0] = 0.25;
    const { positions, triangles } = new ObjectCollider(world, mesh).body.get('mesh');
    assert.deepEqual([positions[2], ...triangles], [0.5, 0, 2, 1]);
  });

  test('a part that is shrunk to nothing does not stop the rest', async (t) => {
    const world = await worldFor(t);
    const [table, vase] = [1, 0.1].map((side) => new THREE.Mesh(new THREE.BoxGeometry(2, side, 2)));
    vase.scale.setScalar(0);
    new ObjectCollider(world, table.add(vase).translateY(-0.52));
    const cloth = world.add('cloth', { sheet_vertices: [5, 5], thickness: 0.01 });
    world.step(1 / 60, 30);
    near((await cloth.positions())[1], -0.015, 0.004);
  });

  test('matrices that the user sets by hand still reach every child', async (t) => {
    const world = await worldFor(t);
    const [table, lamp] = [new THREE.Mesh(new THREE.BoxGeometry()), new THREE.Object3D()];
    const room = new THREE.Group().add(table, lamp);
    room.traverse((node) => (node.matrixAutoUpdate = false));
    const { body } = new ObjectCollider(world, table);
    room.matrix.makeTranslation(0, 2, 0);
    room.matrixWorldNeedsUpdate = true;
    world.step(1 / 60);
    room.updateMatrixWorld();
    near(body.solid().matrix[13], 2, 1e-6);
    near(lamp.matrixWorld.elements[13], 2, 0);
  });

  test('rays and boxes find cloth and skins where they are now', async (t) => {
    const world = await worldFor(t);
    const body = world.add('collider', { shape: 'mesh', mesh: flap, solid: false });
    const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
    const sheet = new THREE.PlaneGeometry().rotateX(Math.PI / 2);
    const meshes = [
      new ColliderMesh(body, material),
      new ClothMesh(world, sheet, material, { air: 0, gravity: [10, 0, 0] }),
    ];
    const hitsAt = (x) =>
      meshes.map((mesh) => {
        mesh.updateMatrixWorld();
        near(new THREE.Box3().setFromObject(mesh).getCenter(new THREE.Vector3()).x, x, 0.1);
        const ray = new THREE.Raycaster(new THREE.Vector3(x, 1, 0.3), new THREE.Vector3(0, -1, 0));
        return ray.intersectObject(mesh).length;
      });
    assert.deepEqual(hitsAt(0), [1, 1]);
    body.pose([...shift(5, 0, 0), ...shift(5, 0, 0)]);
    world.step(1 / 60, 60);
    assert.deepEqual(hitsAt(5), [1, 1]);
  });

  test('a refused garment stays a visible part of its wearer', async (t) => {
    const world = await worldFor(t);
    const hat = new THREE.Mesh(new THREE.PlaneGeometry());
    const collider = new ObjectCollider(world, new THREE.Mesh(new THREE.BoxGeometry()).add(hat));
    assert.throws(() => collider.wear(hat, { pins: [99] }), /pins/);
    assert.ok(hat.visible);
    assert.equal(collider.body.get('mesh').triangles.length, 3 * 14);
    assert.throws(() => new ObjectCollider(world, new THREE.Group()), /a mesh, or hold a visible/);
    assert.equal(world.bodies.length, 1);
  });

  test("A1: a glTF character's own cape", { skip: !existsSync(rogue) }, async (t) => {
    const world = await worldFor(t);
    const loadMaterial = () => new THREE.MeshBasicMaterial();
    const { scene, animations } = await new GLTFLoader()
      .register(() => ({ name: 'plain', loadMaterial }))
      .parseAsync(new Uint8Array(readFileSync(rogue)).buffer, '');
    const cape = scene.getObjectByName('Rogue_Cape');
    const { position } = cape.geometry.attributes;
    const all = Array.from({ length: position.count }, (_, i) => i);
    const top = Math.max(...all.map((i) => position.getY(i)));
    const pins = all.filter((i) => position.getY(i) > top - 0.1);
    const { body } = new ObjectCollider(world, scene).wear(cape, { pins });
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(THREE.AnimationClip.findByName(animations, 'Running_A')).play();
    const point = new THREE.Vector3();
    for (let frame = 0; frame < 30; ++frame) {
      mixer.update(1 / 60);
      world.step(1 / 60);
      scene.updateMatrixWorld();
      const positions = await body.positions();
      for (const pin of pins) {
        cape.localToWorld(cape.getVertexPosition(pin, point));
        near(point.distanceTo(new THREE.Vector3().fromArray(positions, 3 * pin)), 0, 1e-5);
      }
    }
  });
});

const grey = (r, g, b) => r > 50 && b > r + 10 && b < 2 * r;
const cream = (r, g, b) => r > 100 && r > g && g > b;

describe('without WebGPU', () => {
  const open = useBrowser('webgl');

  test('the figure walks in its skirt', () =>
    open(blank, { viewport: { width: 240, height: 320 } }, async (page) => {
      await addView(page, { scene: 'walk', bare: '', paused: '' });
      await waitForFrames(page, 2);
      const start = await look(page, 'walk');
      const [figure, skirt] = [find(start, grey), find(start, cream)];
      assert.ok(figure.top > 10 && figure.top < 100, 'the figure is framed');
      assert.ok(skirt.count > 1000 && skirt.top > figure.top + 30);
      await page.evaluate(() => (view.paused = false));
      await waitForSteps(page, 6);
      await page.evaluate(() => (view.paused = true));
      assert.notEqual(find(await look(page), grey).count, figure.count);
      await page.evaluate(() => view.reset());
      await waitForFrames(page, 2);
      near(find(await look(page), cream).count, skirt.count, 20);
    }));
});
