// Runs the native program, and reads what it bakes with other people's code.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { validateBytes } from 'gltf-validator';
import { parse as parseNpy } from 'npyjs';
import { PNG } from 'pngjs';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const root = join(import.meta.dirname, '../../..');
export const corpus = join(root, '../shared/corpus');

// What GLTFLoader needs of a browser. An image keeps its bytes, and is not decoded.
globalThis.self = globalThis;
globalThis.ProgressEvent = class {};
globalThis.createImageBitmap = async (blob) => ({ bytes: Buffer.from(await blob.arrayBuffer()) });

function run(program, args, cwd) {
  const { status, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  assert.equal(status, 0, stderr);
}

export function buildProgram() {
  run(join(root, 'dev'), ['run', '--help']);
}

// A folder with these files, for the length of a test.
export function folderWith(t, files) {
  const folder = mkdtempSync(join(tmpdir(), 'billow-test-'));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return {
    read: (name) => readFileSync(join(folder, name)),
    // Gives the bytes of `out`.
    bake(scene, out, ...options) {
      const args = ['run', scene, '--backend', 'cpu', '--threads', '1', '--out', out, ...options];
      run(join(root, 'build/release/bin/billow'), args, folder);
      return out.endsWith('.obj') ? undefined : this.read(out);
    },
  };
}

export function picture(red) {
  const png = new PNG({ width: 2, height: 2 });
  for (let i = 0; i < 16; i += 4) png.data.set([red, 16 * i, 0, 255], i);
  return PNG.sync.write(png);
}

// A function from a sample and an element to its position.
export function positionsIn(npy) {
  const { data, shape } = parseNpy(new Uint8Array(npy).buffer);
  return (sample, i) => new THREE.Vector3().fromArray(data, 3 * (sample * shape[1] + i));
}

export async function assertValid(glb) {
  const { issues } = await validateBytes(new Uint8Array(glb));
  // Errors have a severity of 0, and warnings 1.
  assert.deepEqual(
    issues.messages.filter(({ severity }) => severity < 2),
    [],
  );
}

export async function play(bytes, clipName) {
  const gltf = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, '');
  const mixer = new THREE.AnimationMixer(gltf.scene);
  const clip = gltf.animations.find(({ name }) => name === clipName) ?? gltf.animations[0];
  const meshes = [];
  gltf.scene.traverse((node) => node.isMesh && meshes.push(node));
  return {
    gltf,
    meshes,
    goTo(seconds) {
      if (clip)
        mixer.clipAction(clip).reset().setLoop(THREE.LoopOnce).play().clampWhenFinished = true;
      mixer.setTime(seconds);
      gltf.scene.updateMatrixWorld(true);
    },
  };
}

export function vertexOf(mesh, i) {
  return mesh.getVertexPosition(i, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld);
}

// The farthest that one of the mesh's first vertices is from `expected(i)`.
export function farthest(mesh, expected, count = mesh.geometry.attributes.position.count) {
  let most = 0;
  for (let i = 0; i < count; i++) most = Math.max(most, vertexOf(mesh, i).distanceTo(expected(i)));
  return most;
}
