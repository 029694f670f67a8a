// The shape of the tables that the build generates from include/billow/bodies.hpp.

export type Numbers = readonly number[] | Float32Array | Float64Array | Int32Array | Uint32Array;

/** A parameter's value. Null means none. */
export type Value = number | boolean | string | Numbers | null;

export interface ParameterInfo {
  readonly name: string;
  readonly type: 'number' | 'integer' | 'pair' | 'count' | 'pins' | 'array';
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
  /** Numbers in a row of an array. */
  readonly columns: number;
  readonly help: string;
}

export interface KindInfo {
  /** Coordinates in a position. */
  readonly dimensions: number;
  readonly parameters: readonly ParameterInfo[];
}
