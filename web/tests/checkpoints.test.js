// Checkpoints in Node, with one that the native library wrote.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createWorld } from 'billow-physics';

import { assertGoesOn, sample, saveAndGoOn } from './support/checkpoints.js';

test('in Node, a restored world goes on bit for bit', async () => {
  assertGoesOn(await saveAndGoOn({ backend: 'cpu', sample }));
});

test('a bad checkpoint is refused by its cause, and the world stays as it was', async (t) => {
  const world = await createWorld();
  t.after(() => world.dispose());
  const body = world.add('lattice', { cols: 3, rows: 3 });
  const sound = await world.save();
  world.step(1 / 60);
  const before = await body.state();
  for (const [checkpoint, message] of [
    ['state.billow', /must be a Uint8Array or an ArrayBuffer/],
    [new Uint8Array(0), /empty/],
    [new Float32Array(100), /not a Billow checkpoint/],
    [sound.subarray(0, -1), /cut short/],
    [sound.with(100, sound[100] ^ 1), /checksum/],
    [sound.with(8, 2), /newer/],
  ]) {
    assert.throws(() => world.restore(checkpoint), {
      kind: 'bad_input',
      key: 'checkpoint',
      message,
    });
  }
  assert.deepEqual(await body.state(), before);
  world.dispose();
  await assert.rejects(world.save(), { kind: 'stale_handle' });
});
