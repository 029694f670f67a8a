// Scenes for Node or a page, which use nothing from outside themselves, and their checks.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Saves a pile in the rain on `backend`, and tells how worlds restored from that go on. */
export async function saveAndGoOn({ backend, sample }) {
  const { createWorld } = await import('billow-physics');
  const device = globalThis.testDevice;
  const stateOf = async (world) => {
    const moving = world.bodies.filter(({ kind }) => kind !== 'collider' && kind !== 'emitter');
    return (await Promise.all(moving.map((body) => body.state()))).flatMap((rows) => [...rows]);
  };
  const restoredOn = async (backend, checkpoint) => {
    const world = await createWorld({ backend, device });
    world.restore(checkpoint);
    return world;
  };

  const world = await createWorld({ backend, device });
  world.add('collider');
  for (const y of [0.006, 0.02]) {
    const sheet = { sheet_size: [0.4, 0.4], sheet_vertices: [5, 5], thickness: 0.01, substeps: 3 };
    world.add('cloth', { ...sheet, translate: [y, y, 0] });
  }
  const rain = world.add('particles', { dimensions: 3, capacity: 50, max_hits: 100 });
  world.add('emitter', { position: [0, 0.06, 0], direction: [0, -1, 0], rate: 200, cone: 30 });
  world.step(1 / 60, 6);
  const compact = await world.save();
  const saved = await stateOf(world);
  const hits = rain.hits().length;
  // This one cannot wait for the GPU, since the world steps on at once.
  const hurrying = world.save();
  world.step(1 / 60, 4);
  const hurried = await hurrying;

  const result = { saved, hits, unbroken: await stateOf(world), size: compact.length, later: [] };
  for (const checkpoint of [compact, hurried.buffer]) {
    const restored = await restoredOn(backend, checkpoint);
    result.restoredHits ??= restored.bodies[3].hits().length;
    restored.step(1 / 60, 4);
    result.later.push(await stateOf(restored));
  }
  result.onCpu = await stateOf(await restoredOn('cpu', compact));

  const { vertices } = world.bodies[1];
  vertices.update();
  const { version } = vertices;
  world.restore(compact);
  vertices.update();
  result.keptBodies = world.bodies[3] === rain && vertices.version !== version;
  result.rewound = await stateOf(world);

  world.restore(new Uint8Array(sample));
  result.sample = {
    stale: rain.removed,
    kinds: world.bodies.map(({ kind }) => kind),
    name: world.bodies[9].get('name'),
    hits: world.bodies[9].hits().filter(({ body }) => body === world.bodies[8]).length,
    cape: [...(await world.bodies[2].positions({ first: 60, count: 1 }))],
  };
  await world.finish();
  return result;
}

export const sample = [
  ...readFileSync(join(import.meta.dirname, '../../../tests/checkpoints/version-1.billow')),
];

function assertNear(found, expected, tolerance) {
  assert.equal(found.length, expected.length);
  const worst = Math.max(...found.map((number, i) => Math.abs(number - expected[i])));
  assert.ok(worst <= tolerance, `${worst}`);
}

export function assertGoesOn(result) {
  assert.notDeepEqual(result.unbroken, result.saved);
  assert.deepEqual(result.later, [result.unbroken, result.unbroken]);
  assert.deepEqual(result.rewound, result.saved);
  assertNear(result.onCpu, result.saved, 1e-6);
  assert.ok(result.hits > 0);
  assert.equal(result.restoredHits, result.hits);
  assert.ok(result.keptBodies);
  // The room for contacts alone takes megabytes.
  assert.ok(result.size < 500_000, `${result.size}`);

  const { stale, kinds, name, hits, cape } = result.sample;
  assert.ok(stale);
  assert.equal(kinds.length, 12);
  assert.deepEqual(
    [...new Set(kinds)],
    ['particles', 'lattice', 'cloth', 'collider', 'emitter', 'force'],
  );
  assert.equal(name, 'pluie d’été');
  assert.ok(hits > 10);
  assertNear(cape, [0.05656, 1.11188, -0.430132], 1e-5);
}
