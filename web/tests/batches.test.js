// Many cloths in one call, against a call for each.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createWorld } from 'billow-physics';

import { checkPull, pullSheets } from './support/batches.js';

test('in Node, a batch is grabbed, read and reset', async () => checkPull(await pullSheets('cpu')));

test('bad batches are refused by name', async (t) => {
  const [world, other] = [await createWorld(), await createWorld()];
  t.after(() => [world, other].forEach((each) => each.dispose()));
  const [small, large] = [2, 3].map((side) => world.add('cloth', { sheet_vertices: [side, side] }));
  assert.throws(() => world.grab(small, [0], [0, 0, 0]), { key: 'cloths' });
  assert.throws(() => world.grab([world.add('lattice')], [0], [0, 0, 0]), { key: 'cloths' });
  assert.throws(() => world.grab([small], [0.5], [0, 0, 0]), { key: 'elements[0]' });
  assert.throws(() => world.grab([large, small], [4], new Float32Array(6)), { key: 'elements' });
  assert.throws(() => world.grab([small], [0], [0, 0]), { key: 'targets' });
  assert.throws(() => world.reset([small, null]), { key: 'bodies[1]' });
  assert.throws(() => other.reset([small]), { kind: 'stale_handle' });
  await assert.rejects(world.read([small, large]), /the same number of vertices/);
  await assert.rejects(world.read([small], 'speeds'), { key: 'quantity' });
  await assert.rejects(world.read([small], 'state', { into: new Float32Array(3) }), /24 numbers/);
  assert.equal((await world.read([small, large], 'state', { elements: [] })).length, 0);
});
