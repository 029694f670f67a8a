// Scenes for Node or a page, which use nothing from outside themselves, and their checks.
import assert from 'node:assert/strict';

import { near } from './checks.js';

/** Drops ten bursts on a floor, a cloth and a mesh, in Node or in a page. */
export async function dropBursts(backend) {
  const world = await (
    await import('billow-physics')
  ).createWorld({ backend, device: globalThis.testDevice });
  const floor = world.add('collider');
  const pins = Array.from({ length: 9 }, (_, i) => i);
  const still = { sheet_vertices: [3, 3], pins, substeps: 1 };
  const cloth = world.add('cloth', { ...still, translate: [0.1, 0.5, 0.1] });
  const positions = [0.7, 0.25, -1, 0.7, 0.25, 1, 1.6, 0.25, 0];
  const tile = world.add('collider', { shape: 'mesh', mesh: { positions, triangles: [0, 1, 2] } });
  const drops = world.add('particles', {
    gravity: [0, -10, 0],
    dimensions: 3,
    capacity: 100,
    on_hit: 'die',
    max_hits: 100,
  });
  const emitter = world.add('emitter', { rate: 0, speed: 0 });
  for (let x = 0; x < 10; ++x) emitter.burst(5, [x, 1, 0]);
  world.step(1 / 60, 6);
  const [flying, lives] = [await drops.census(), await drops.lives({ count: 1 })];
  const hits = [];
  for (let frame = 0; frame < 30; ++frame) {
    world.step(1 / 60);
    hits.push(...drops.hits());
  }
  await world.finish();
  hits.push(...drops.hits());
  const on = (body) => hits.filter((hit) => hit.body === body).length;
  const counts = [floor, cloth, tile].map(on);
  const result = { flying, age: lives[0], counts, last: hits.at(-1), landed: await drops.census() };
  delete result.last.body;
  world.dispose();
  return result;
}

export function checkBursts({ flying, age, counts, last, landed }) {
  assert.deepEqual(flying, { alive: 50, born: 50, replaced: 0, lostHits: 0 });
  near(age, 0.1, 1e-4);
  assert.deepEqual(counts, [40, 5, 5]);
  near(last.time, Math.sqrt(0.2), 0.01);
  near(last.speed, Math.sqrt(20), 0.2);
  near(last.position[1], 0, 1e-3);
  near(last.normal[1], 1, 1e-5);
  assert.equal(landed.alive, 0);
}

/** The live particles of a stirred cloud. */
export async function stirCloud(backend) {
  const world = await (
    await import('billow-physics')
  ).createWorld({ backend, device: globalThis.testDevice });
  const dust = world.add('particles', { dimensions: 3, capacity: 64, drag: 1, wind: [1, 0, 0] });
  world.add('emitter', { shape: 'sphere', rate: 100, cone: 40, speed: [1, 2] });
  for (const type of ['attractor', 'vortex', 'turbulence']) world.add('force', { type });
  world.step(1 / 60, 30);
  const positions = [...(await dust.positions({ count: 45 }))];
  world.dispose();
  return positions;
}
