/** In the order of `billow::ErrorKind`. */
export const errorKinds = [
  'bad_input',
  'out_of_memory',
  'stale_handle',
  'no_device',
  'device',
  'io',
] as const;

export type ErrorKind = (typeof errorKinds)[number];

/** What Billow throws. Except after the kind `device`, the call has changed nothing. */
export class BillowError extends Error {
  override readonly name = 'BillowError';

  constructor(
    readonly kind: ErrorKind,
    message: string,
    /** The parameter or option at fault, or empty. */
    readonly key = '',
  ) {
    super(message);
  }
}

/** Throws the error for a value that is not what `key` takes. */
export function reject(key: string, expectation: string, value: unknown): never {
  const shown =
    typeof value === 'string'
      ? JSON.stringify(value.slice(0, 40))
      : typeof value === 'object' && value !== null
        ? Object.prototype.toString.call(value)
        : String(value).slice(0, 40);
  throw new BillowError('bad_input', `${key} must be ${expectation}, not ${shown}`, key);
}

/** Gives `value` if it is one of `words`. */
export function oneOf<Word extends string>(
  key: string,
  words: readonly Word[],
  value: unknown,
): Word {
  const found = words.find((word) => word === value);
  return found ?? reject(key, words.map((word) => `"${word}"`).join(' or '), value);
}

/** Refuses options that are not an object, or that have a key outside `known`. */
export function checkOptions(options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null) reject('options', 'an object', options);
  for (const key in options) {
    if (known.includes(key)) continue;
    const message = `unknown option "${key.slice(0, 80)}"; the options are ${known.join(', ')}`;
    throw new BillowError('bad_input', message, key);
  }
}
