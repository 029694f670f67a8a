// Passes parameters to the draft of engine/world_exports.cpp, which checks their names and values.
import { reject } from './error.js';
import { kinds, type Definitions } from './generated/tables.js';
import type { Numbers } from './parameters.js';
import { bytes, checked, doubles, floats, wasm } from './wasm.js';

const encoder = new TextEncoder();

// Encoded once, so that setting a parameter every frame allocates nothing.
const encodedWords = new Map(
  Object.values(kinds)
    .flatMap((kind) => kind.parameters.flatMap(({ name, choices }) => [name, ...choices]))
    .map((word) => [word, encoder.encode(word)]),
);

// These keys take floats. Any other takes a list of doubles, which hold every index exactly.
const arrayKeys = new Map(
  Object.entries(kinds).map(([kind, { parameters }]) => [
    kind,
    new Set(parameters.filter(({ type }) => type === 'array').map(({ name }) => name)),
  ]),
);

function encode(word: string): Uint8Array {
  return encodedWords.get(word) ?? encoder.encode(word);
}

/** Refuses all but an array or a typed array of numbers. */
export function checkNumbers(key: string, value: unknown): asserts value is Numbers {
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
    reject(key, 'a number, a word or an array of numbers', value);
  }
}

function stageValue(kind: keyof Definitions, key: string, value: unknown): void {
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
  } else {
    checkNumbers(key, value);
    if (arrayKeys.get(kind)?.has(key)) {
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
