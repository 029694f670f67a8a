// The shape of the tables that the build generates from include/billow/bodies.hpp.

export type Numbers =
  | readonly number[]
  | Float32Array
  | Float64Array
  | Int32Array
  | Uint32Array
  | Uint16Array
  | Uint8Array;

export interface BoneData {
  /** For a cloth's `joint`, and for matching a cloth's skin to its wearer's. */
  readonly name?: string;
  /** An earlier bone, or -1. With `position`, it lets `settle` swing limbs into their pose. */
  readonly parent?: number;
  /** Where it turns, in the space of the mesh's positions. */
  readonly position?: readonly [number, number, number];
}

/** A triangle mesh as an artist made it. Seams, duplicates and faces without area are fine. */
export interface MeshData {
  /** x, y, z of each vertex. */
  readonly positions: Numbers;
  /** Three vertex indices for each triangle. */
  readonly triangles: Numbers;
  /**
   * u, v of each vertex, or of each corner of each triangle. The warp runs along u. Where both
   * lengths are equal, they are taken to be the corners'.
   */
  readonly uvs?: Numbers;
  /** A skin: four joints for each vertex. `Body.pose` moves them, and at rest they move nothing. */
  readonly joints?: Numbers;
  /** The four weights of each vertex's joints. */
  readonly weights?: Numbers;
  /** By default as many as `joints` names, with no names or parents. */
  readonly bones?: readonly BoneData[];
}

/** A parameter's value. Null means none. */
export type Value = number | boolean | string | Numbers | null;

export interface ParameterInfo {
  readonly name: string;
  readonly type:
    | 'number'
    | 'integer'
    | 'numbers'
    | 'integers'
    | 'warp_weft'
    | 'choice'
    | 'count'
    | 'pins'
    | 'array'
    | 'mesh'
    | 'flag'
    | 'text';
  readonly default: Value;
  /** It may be null. */
  readonly optional: boolean;
  /** Words accepted in place of numbers. */
  readonly choices: readonly string[];
  readonly unit: string;
  /** What is accepted, for each number in the value. */
  readonly range: readonly [number, number];
  /** A slider's ends; equal when it has no slider. */
  readonly panel: readonly [number, number];
  readonly logarithmic: boolean;
  /** What a panel's switch gives an optional number. */
  readonly switched_on: number;
  /** Changing it returns the body to its start. */
  readonly restarts: boolean;
  /** Numbers in a list of fixed length, or in a row of an array. */
  readonly columns: number;
  readonly help: string;
}

export interface KindInfo {
  /** Coordinates in a position. */
  readonly dimensions: number;
  readonly parameters: readonly ParameterInfo[];
}
