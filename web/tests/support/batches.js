// Scenes for Node or a page, which use nothing from outside themselves, and their checks.
import assert from 'node:assert/strict';

export async function pullSheets(backend) {
  const world = await (
    await import('billow-physics')
  ).createWorld({ backend, device: globalThis.testDevice });
  const sheet = { sheet_vertices: [3, 3], substeps: 2, self_collision: false };
  const cloths = [0, 1, 2].map((space) => world.add('cloth', { ...sheet, space }));
  const each = async (quantity) =>
    (await Promise.all(cloths.map((cloth) => cloth[quantity]()))).flatMap((rows) => [...rows]);
  const start = await each('positions');
  const targets = cloths.flatMap((_, i) => [0.25 * i, 0.25, 0.5, -0.5, 0.125 * i, -0.5]);
  world.grab(cloths, [8, 0], targets);
  world.step(1 / 60, 2);
  const held = [...(await world.read(cloths, 'positions', { elements: [8, 0] }))];
  const pairs = [];
  for (const quantity of ['positions', 'velocities', 'state', 'normals', 'strains']) {
    pairs.push([[...(await world.read(cloths, quantity))], await each(quantity)]);
  }
  world.reset([cloths[0], cloths[2]]);
  const after = await each('positions');
  world.dispose();
  return { start, targets, held, pairs, after };
}

export function checkPull({ start, targets, held, pairs, after }) {
  assert.equal(held.length, targets.length);
  held.forEach((x, i) => assert.ok(Math.abs(x - targets[i]) < 1e-5, `${held}`));
  for (const [together, apart] of pairs) assert.deepEqual(together, apart);
  const [[moved]] = pairs;
  assert.deepEqual(after, [...start.slice(0, 27), ...moved.slice(27, 54), ...start.slice(54)]);
}
