// Passes parameters to the draft of engine/world_exports.cpp, which checks their names and values.
import { checkOptions, reject } from './error.js';
import { kinds, type Definitions } from './generated/tables.js';
import type { Numbers } from './parameters.js';
import { bytes, checked, doubles, floats, wasm, withWords, words } from './wasm.js';

const encoder = new TextEncoder();

// Encoded once, so that setting a parameter every frame allocates nothing.
const encodedWords = new Map(
  Object.values(kinds)
    .flatMap((kind) => kind.parameters.flatMap(({ name, choices }) => [name, ...choices]))
    .map((word) => [word, encoder.encode(word)]),
);

const typesOfKeys = new Map(
  Object.entries(kinds).map(([kind, { parameters }]) => [
    kind,
    new Map(parameters.map(({ name, type }) => [name, type])),
  ]),
);

function encode(word: string): Uint8Array {
  return encodedWords.get(word) ?? encoder.encode(word);
}

/** Refuses all but an array or a typed array of numbers. */
export function checkNumbers(
  key: string,
  value: unknown,
  expectation = 'an array of numbers',
): asserts value is Numbers {
  if (Array.isArray(value)) {
    // Not `every`, which skips holes.
    for (let i = 0; i < value.length; ++i) {
      if (typeof value[i] !== 'number') reject(`${key}[${i}]`, 'a number', value[i]);
    }
  } else if (
    !ArrayBuffer.isView(value) ||
    !('length' in value) ||
    /Big/.test(value.constructor.name)
  ) {
    reject(key, expectation, value);
  }
}

function stageMesh(key: string, mesh: unknown): void {
  if (Array.isArray(mesh) || ArrayBuffer.isView(mesh) || !('positions' in Object(mesh))) {
    reject(key, 'an object with positions and triangles', mesh);
  }
  checkOptions(mesh, ['positions', 'triangles', 'uvs']);
  const { positions, triangles, uvs = [] } = mesh as Record<string, unknown>;
  checkNumbers(`${key}.positions`, positions);
  checkNumbers(`${key}.triangles`, triangles);
  checkNumbers(`${key}.uvs`, uvs);
  // Storing such a number as an index would quietly make it another.
  const odd = triangles.findIndex((index) => index >>> 0 !== index);
  if (odd >= 0) reject(`${key}.triangles[${odd}]`, "a vertex's index", triangles[odd]);
  withWords(positions.length + triangles.length + uvs.length, (address) => {
    const first = address >> 2;
    floats.set(positions, first);
    words.set(triangles, first + positions.length);
    floats.set(uvs, first + positions.length + triangles.length);
    checked(wasm.stage_mesh(address, positions.length, triangles.length, uvs.length));
  });
}

function stageValue(kind: keyof Definitions, key: string, value: unknown): void {
  const type = typesOfKeys.get(kind)?.get(key);
  if (value === null) {
    wasm.stage_none();
  } else if (typeof value === 'number') {
    wasm.stage_number(value);
  } else if (typeof value === 'boolean') {
    wasm.stage_flag(value);
  } else if (typeof value === 'string') {
    const text = encode(value);
    const address = checked(wasm.stage_text(text.length));
    bytes.set(text, address);
  } else if (type === 'mesh') {
    stageMesh(key, value);
  } else {
    checkNumbers(key, value, 'a number, a word or an array of numbers');
    // Arrays take floats. Lists take doubles, which hold every index exactly.
    if (type === 'array') {
      const address = checked(wasm.stage_array(value.length));
      floats.set(value, address >> 2);
    } else {
      const address = checked(wasm.stage_list(value.length));
      doubles.set(value, address >> 3);
    }
  }
}

export function stageKey(key: string): void {
  const text = encode(key);
  const address = checked(wasm.stage_key(text.length));
  bytes.set(text, address);
}

/** Sets each member of `parameters` that is not undefined. */
export function editDraft(kind: keyof Definitions, parameters: unknown): void {
  if (typeof parameters !== 'object' || parameters === null) {
    reject('parameters', 'an object', parameters);
  }
  for (const key in parameters) {
    const value = (parameters as Record<string, unknown>)[key];
    if (value === undefined) continue;
    stageValue(kind, key, value);
    stageKey(key);
    checked(wasm.draft_set());
  }
}
