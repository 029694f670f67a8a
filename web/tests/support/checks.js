import assert from 'node:assert/strict';

import { createWorld } from 'billow-physics';

export function near(actual, expected, tolerance, what = '') {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} ${actual} is not near ${expected}`);
}

/** A world on WebAssembly, for the length of a test. */
export async function worldFor(t) {
  const world = await createWorld();
  t.after(() => world.dispose());
  return world;
}
