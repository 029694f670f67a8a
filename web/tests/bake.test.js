// Bakes of the native program, in Khronos's validator and in stock three.js.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';

import * as THREE from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

import {
  assertValid,
  buildProgram,
  corpus,
  farthest,
  folderWith,
  picture,
  play,
  positionsIn,
  vertexOf,
} from './support/bakes.js';
import { armGltf, tubeObj } from './support/models.js';

const tolerance = 5e-4; // m

const skirt = `frames = 120
[[cloth]]
mesh = "tube.obj"
pins = [0, 3, 6]
pin_velocity = [1, 0, 0.5]
self_collision = false
`;

before(buildProgram);

test('a .glb replays the .npy, with its UVs and materials', async (t) => {
  const folder = folderWith(t, { ...tubeObj(), 's.toml': skirt });
  const glb = folder.bake('s.toml', 'out.glb');
  await assertValid(glb);
  const expected = positionsIn(folder.bake('s.toml', 'out.npy'));
  assert.ok(expected(120, 71).distanceTo(expected(0, 71)) > 1);

  const { gltf, meshes, goTo } = await play(glb);
  assert.equal(gltf.animations[0].duration, 2);
  for (let frame = 0; frame <= 120; frame++) {
    goTo(frame / 60);
    for (const mesh of meshes) assert.ok(farthest(mesh, (i) => expected(frame, i), 72) < tolerance);
  }

  const [print, hem] = meshes.map(({ material }) => material);
  assert.deepEqual([print.name, hem.name], ['printed "cotton"', 'hem']);
  assert.deepEqual(print.map.image.bytes, picture(200));
  assert.deepEqual([print.color.getHex(), print.map.wrapS], [0xffffff, THREE.ClampToEdgeWrapping]);
  assert.deepEqual([...print.map.repeat, ...print.map.offset], [2, 3, 0, -2]);
  assert.deepEqual([...hem.color, hem.opacity, hem.roughness], [0.1, 0.2, 0.3, 0.5, 0.5]);
  assert.equal(hem.side, THREE.DoubleSide);

  // Each corner is where its UV says, on both sides of the seam, and its normal suits its face.
  assert.deepEqual(
    meshes.map(({ geometry }) => geometry.index.count),
    [216, 144],
  );
  for (const mesh of meshes) {
    const { index, attributes, morphAttributes } = mesh.geometry;
    assert.equal(attributes.uv.count, 72 + 6);
    let agreement = 0;
    for (let i = 0; i < index.count; i++) {
      const vertex = index.getX(i);
      const [u, v] = new THREE.Vector2().fromBufferAttribute(attributes.uv, vertex);
      const source = 12 * Math.round(5 * v) + (Math.round(12 * u) % 12);
      assert.ok(vertexOf(mesh, vertex).distanceTo(expected(120, source)) < tolerance);
      const corners = [0, 1, 2].map((k) => vertexOf(mesh, index.getX(i - (i % 3) + k)));
      const [base, change] = [attributes.normal, morphAttributes.normal[119]].map((normals) =>
        new THREE.Vector3().fromBufferAttribute(normals, vertex),
      );
      agreement += new THREE.Triangle(...corners)
        .getNormal(new THREE.Vector3())
        .dot(base.add(change));
    }
    assert.ok(agreement / index.count > 0.6);
  }
});

test('a long .glb shows one mesh at a time, and grows in step with its frames', async (t) => {
  const scene = 'fps = 30\n[[lattice]]\ncols = 3\nrows = 3\nwind = 20\n';
  const folder = folderWith(t, { 's.toml': scene });
  const options = ['--frames', '1001', '--every', '2'];
  const glb = folder.bake('s.toml', 'out.glb', ...options);
  await assertValid(glb);
  const expected = positionsIn(folder.bake('s.toml', 'out.npy', ...options));
  const { meshes, goTo } = await play(glb);
  assert.deepEqual(
    meshes.map((mesh) => mesh.morphTargetInfluences.length),
    [240, 240, 21],
  );
  for (let sample = 0; sample <= 501; sample++) {
    goTo(Math.min(2 * sample, 1001) / 30);
    const shown = meshes.filter((mesh) => mesh.scale.x > 0);
    assert.equal(shown.length, 1);
    assert.ok(farthest(shown[0], (i) => expected(sample, i)) < tolerance);
  }

  const size = (frames) =>
    folder.bake('s.toml', 'out.glb', '--frames', frames, '--morph-targets', '4096').length;
  assert.ok(size('2000') < 10.3 * size('200'));
  for (const frames of ['0', '1'])
    await assertValid(folder.bake('s.toml', 'out.glb', '--frames', frames));
});

// The baked collider must be where three.js puts the model itself, after `place`.
async function assertInStep(glb, model, clip, frames, place) {
  const [baked, source] = [await play(glb), await play(model, clip)];
  const colliders = baked.meshes.filter((mesh) => mesh.isSkinnedMesh);
  // The bake has the vertices of all nodes together, in the order of the file.
  const { parser } = source.gltf;
  const parts = (await parser.getDependencies('node')).filter((node) => node.isMesh);
  for (const frame of frames) {
    baked.goTo(frame / 60);
    source.goTo(frame / 60);
    const expected = parts.flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
        place(vertexOf(mesh, i), frame / 60),
      ),
    );
    const most = farthest(colliders[0], (i) => expected[i], expected.length);
    assert.ok(most < tolerance, `frame ${frame} is off by ${most}`);
  }
  return baked;
}

test('a .glb holds its colliders, in step and with their own materials', async (t) => {
  const scene = `frames = 119
[[collider]]
mesh = "arm.gltf"
name = 'The "arm"'
clip = "Wave"
scale = 0.5
velocity = [0, 0, 1]
[[collider]]
mesh = "tube.obj"
translate = [9, 0, 0]
velocity = [0, 2, 0]
[[cloth]]
sheet = { vertices = [3, 3] }
translate = [-9, 0, 0]
`;
  const folder = folderWith(t, { ...tubeObj(), 'arm.gltf': armGltf(), 's.toml': scene });
  const glb = folder.bake('s.toml', 'out.glb');
  await assertValid(glb);
  const place = (point, seconds) => point.multiplyScalar(0.5).add({ x: 0, y: 0, z: seconds });
  const frames = Array.from({ length: 120 }, (_, frame) => frame);
  const { meshes, gltf } = await assertInStep(glb, folder.read('arm.gltf'), 'Wave', frames, place);
  assert.deepEqual(
    gltf.parser.json.meshes.map(({ name }) => name),
    ['cloth', 'The "arm"', 'tube'],
  );
  const named = (name) => meshes.find(({ material }) => material.name === name);
  assert.ok(vertexOf(named('hem'), 0).distanceTo({ x: 9.2, y: 119 / 30, z: 0 }) < tolerance);
  assert.deepEqual([...named('Skin').material.color], [0.5, 0.25, 0]);
  const { map, sheenColor } = named('Velvet').material;
  assert.deepEqual(map.image.bytes, picture(20));
  assert.deepEqual(
    [map.magFilter, map.wrapS, sheenColor.r],
    [THREE.NearestFilter, THREE.MirroredRepeatWrapping, 1],
  );
  assert.equal(named('Velvet').geometry.attributes.uv.getY(2), 0.25);

  const alone = await play(folder.bake('s.toml', 'out.glb', '--cloth-only', '--frames', '2'));
  assert.deepEqual(
    alone.meshes.map(({ name }) => name),
    ['cloth'],
  );
});

test(
  "other people's characters move as three.js moves them",
  { skip: !existsSync(corpus) },
  async (t) => {
    for (const [file, clip] of [
      ['CesiumMan.glb', 'animation_0'],
      ['RiggedSimple.gltf', 'animation_0'],
      ['Rogue_cape.glb', 'Running_A'],
    ]) {
      const model = readFileSync(join(corpus, 'characters', file));
      const scene = `frames = 45\n[[collider]]\nmesh = "${file}"\nclip = "${clip}"\nsolid = false
      [[cloth]]\nsheet = { vertices = [2, 2] }`;
      const glb = folderWith(t, { [file]: model, 's.toml': scene }).bake('s.toml', 'out.glb');
      await assertValid(glb);
      await assertInStep(glb, model, clip, [0, 7, 45], (point) => point);
    }
  },
);

test('three.js reads a frame of an OBJ sequence', async (t) => {
  const folder = folderWith(t, { ...tubeObj(), 's.toml': skirt });
  folder.bake('s.toml', 'out.obj', '--frames', '9');
  const expected = positionsIn(folder.bake('s.toml', 'out.npy', '--frames', '9'));
  const [mesh] = new OBJLoader().parse(folder.read('out-0009.obj').toString()).children;
  assert.deepEqual(
    mesh.material.map(({ name }) => name),
    ['printed__cotton_', 'hem'],
  );
  const { uv } = mesh.geometry.attributes;
  const source = (i) => 12 * Math.round(5 - 5 * uv.getY(i)) + (Math.round(12 * uv.getX(i)) % 12);
  assert.equal(uv.count, 360);
  assert.equal(
    farthest(mesh, (i) => expected(9, source(i))),
    0,
  );
});
