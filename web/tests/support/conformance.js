// The scenes of tests/conformance. `runScene` runs in Node and, passed to page.evaluate, in a page.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { parse as parseNpy } from 'npyjs';
import { parse as parseToml } from 'smol-toml';

const folder = join(import.meta.dirname, '../../../tests/conformance');
const tolerances = { particles: 0.05, lattice: 0.002 };

function readNumbers(file) {
  return [...parseNpy(new Uint8Array(readFileSync(join(folder, file))).buffer).data];
}

export const scenes = readdirSync(folder)
  .filter((file) => file.endsWith('.toml'))
  .map((file) => {
    const name = file.replace('.toml', '');
    const { frames, fps = 60, ...bodies } = parseToml(readFileSync(join(folder, file), 'utf8'));
    const [[kind, [parameters]]] = Object.entries(bodies);
    const start = readNumbers(parameters.start);
    return { name, kind, frames, fps, parameters: { ...parameters, start } };
  });

export async function runScene({ scene, entry, backend }) {
  const { createWorld } = await import(entry);
  const world = await createWorld({ backend, device: globalThis.testDevice });
  const body = world.add(scene.kind, scene.parameters);
  world.step(1 / scene.fps, scene.frames);
  const result = { backend: world.backend, positions: [...(await body.positions())] };
  world.dispose();
  return result;
}

export function assertConforms({ name, kind }, positions) {
  const expected = readNumbers(`${name}.expected.npy`);
  assert.equal(positions.length, expected.length);
  const worst = expected.reduce((most, x, i) => Math.max(most, Math.abs(x - positions[i])), 0);
  assert.ok(worst <= tolerances[kind], `${name} is off by ${worst}`);
}
