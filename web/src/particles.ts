// The JavaScript side of engine/particle_exports.cpp.
import type { Body } from './body.js';
import { checked, takeValue, wasm } from './wasm.js';

/** A particle's arrival at a collider or a cloth. Resting and sliding make none. */
export interface ParticleHit {
  /** Of the particle's centre. */
  position: number[];
  /** Of the surface, towards the particle. */
  normal: number[];
  /** Towards the surface, in m/s. */
  speed: number;
  /** Its row. */
  particle: number;
  /** Seconds since the particles started. */
  time: number;
  /** What was hit, unless it has been removed since. */
  body: Body | undefined;
}

/** All but `alive` count from the start. */
export interface ParticleReport {
  alive: number;
  /** From emitters. */
  born: number;
  /** Were still alive when a birth took their row. */
  replaced: number;
  /** Beyond `max_hits`. */
  lostHits: number;
}

const hitNumbers = 10;

/** @internal */
export function hitsOf({ world, id }: Body): ParticleHit[] {
  checked(wasm.pool_hits(world.address, id));
  const numbers = takeValue() as number[];
  if (numbers.length === 0) return [];
  const bodies = new Map(world.bodies.map((body) => [body.id, body]));
  return Array.from({ length: numbers.length / hitNumbers }, (_, i) => {
    const at = i * hitNumbers;
    return {
      position: numbers.slice(at, at + 3),
      normal: numbers.slice(at + 3, at + 6),
      speed: numbers[at + 6] ?? 0,
      particle: numbers[at + 7] ?? 0,
      time: numbers[at + 8] ?? 0,
      body: bodies.get(numbers[at + 9] ?? 0),
    };
  });
}

/** @internal */
export function censusOf({ world, id }: Body): ParticleReport {
  checked(wasm.pool_census(world.address, id));
  const [alive = 0, born = 0, replaced = 0, lostHits = 0] = takeValue() as number[];
  return { alive, born, replaced, lostHits };
}
