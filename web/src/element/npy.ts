import { parse } from 'npyjs';

import { BillowError } from '../error.js';
import type { ParameterInfo } from '../parameters.js';

/** The rows of a NumPy file, one after another, for an array parameter. */
export async function readRows(
  file: File,
  { name, columns }: ParameterInfo,
): Promise<Float32Array> {
  try {
    const { data, shape, dtype, fortranOrder } = parse(await file.arrayBuffer());
    const [rows = 0] = shape;
    if (shape.length !== 2 || shape[1] !== columns) {
      throw new Error(`its shape is (${shape.join(', ')}), not (n, ${columns})`);
    }
    if (!/^[fiu]/.test(dtype)) throw new Error(`it holds ${dtype}, not real numbers`);
    const numbers = data as unknown as ArrayLike<number | bigint>;
    if (numbers.length < rows * columns) throw new Error('it is cut off');
    return Float32Array.from({ length: rows * columns }, (_, i) =>
      Number(numbers[fortranOrder ? (i % columns) * rows + Math.floor(i / columns) : i]),
    );
  } catch (error) {
    const message = `${name} cannot be read from ${file.name}: ${(error as Error).message}`;
    throw new BillowError('bad_input', message, name);
  }
}
