// Passes parameters to the draft of engine/world_exports.cpp, which checks their names and values.
import { checkOptions, reject } from './error.js';
import { defaultFineness, kinds, type Definitions } from './generated/tables.js';
import type { Numbers } from './parameters.js';
import { bytes, checked, doubles, floats, wasm } from './wasm.js';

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
    value.constructor.name.startsWith('Big')
  ) {
    reject(key, expectation, value);
  }
}

// In the order of engine/meshes.cpp. Indices have a limit, past which they would become others.
const meshArrays = [
  { name: 'positions', type: Float32Array, needed: true },
  { name: 'triangles', type: Uint32Array, needed: true, limit: 2 ** 32, of: 'vertex' },
  { name: 'uvs', type: Float32Array },
  { name: 'joints', type: Uint16Array, limit: 2 ** 16, of: 'bone' },
  { name: 'weights', type: Float32Array },
];

function stageBone(key: string, bone: unknown): void {
  if (typeof bone !== 'object' || bone === null) reject(key, 'an object', bone);
  checkOptions(bone, ['name', 'parent', 'position']);
  const { name = '', parent = -1, position = [0, 0, 0] } = bone as Record<string, unknown>;
  if (typeof name !== 'string') reject(`${key}.name`, 'a string', name);
  if (typeof parent !== 'number' || (parent | 0) !== parent) {
    reject(`${key}.parent`, "a bone's index or -1", parent);
  }
  checkNumbers(`${key}.position`, position);
  if (position.length !== 3) reject(`${key}.position`, 'three numbers', position);
  const [x = 0, y = 0, z = 0] = position;
  const text = encoder.encode(name);
  const address = checked(wasm.mesh_bone(text.length, parent, x, y, z));
  bytes.set(text, address);
}

function stageMesh(key: string, mesh: unknown): void {
  if (Array.isArray(mesh) || ArrayBuffer.isView(mesh) || !('positions' in Object(mesh))) {
    reject(key, 'an object with positions and triangles', mesh);
  }
  checkOptions(mesh, [...meshArrays.map(({ name }) => name), 'bones']);
  const given = mesh as Record<string, unknown>;
  wasm.mesh_begin();
  for (const [which, { name, type, needed, limit, of }] of meshArrays.entries()) {
    const numbers = given[name] ?? (needed ? undefined : []);
    checkNumbers(`${key}.${name}`, numbers);
    const odd = limit ? numbers.findIndex((index) => index >>> 0 !== index || index >= limit) : -1;
    if (odd >= 0) reject(`${key}.${name}[${odd}]`, `a ${of ?? ''}'s index`, numbers[odd]);
    const address = checked(wasm.mesh_array(which, numbers.length));
    new type(bytes.buffer, address, numbers.length).set(numbers);
  }
  const { bones = [] } = given;
  if (!Array.isArray(bones)) reject(`${key}.bones`, 'an array', bones);
  for (const [i, bone] of bones.entries()) stageBone(`${key}.bones[${i}]`, bone);
  checked(wasm.stage_mesh());
}

function stageBuiltin(key: string, mesh: unknown): void {
  checkOptions(mesh, ['builtin', 'fineness']);
  const { builtin, fineness = defaultFineness } = mesh as Record<string, unknown>;
  if (typeof builtin !== 'string') reject(`${key}.builtin`, 'a name', builtin);
  if (typeof fineness !== 'number') reject(`${key}.fineness`, 'a number', fineness);
  stageKey(builtin);
  checked(wasm.stage_builtin(fineness));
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
  } else if (type === 'mesh' && 'builtin' in Object(value)) {
    stageBuiltin(key, value);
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

function setInDraft(kind: keyof Definitions, key: string, value: unknown): void {
  if (value === undefined) return;
  stageValue(kind, key, value);
  stageKey(key);
  checked(wasm.draft_set());
}

/** Sets each member of `parameters` that is not undefined. */
export function editDraft(kind: keyof Definitions, parameters: unknown): void {
  if (typeof parameters !== 'object' || parameters === null) {
    reject('parameters', 'an object', parameters);
  }
  const values = parameters as Record<string, unknown>;
  // The other keys' defaults and lengths follow this one.
  setInDraft(kind, 'dimensions', values.dimensions);
  for (const key in values) if (key !== 'dimensions') setInDraft(kind, key, values[key]);
}
