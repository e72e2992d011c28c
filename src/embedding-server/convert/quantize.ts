import type { Matrix } from './safetensors.js';

export interface Quantized {
  values: Int8Array;
  /** One for each row. */
  scales: Float32Array;
}

/** Rounds each row to whole numbers from `-limit` to `limit`, on a scale of its own. */
export function quantizeRows({ shape: [rows = 0, columns = 0], values }: Matrix, limit: number): Quantized {
  const result = { values: new Int8Array(values.length), scales: new Float32Array(rows) };
  for (let row = 0, start = 0; row < rows; row++, start += columns) {
    let largest = 0;
    for (let i = start; i < start + columns; i++) largest = Math.max(largest, Math.abs(values[i] as number));
    const scale = largest / limit || 1;
    for (let i = start; i < start + columns; i++) result.values[i] = Math.round((values[i] as number) / scale);
    result.scales[row] = scale;
  }
  return result;
}

export function transposed(values: Int8Array, rows: number): Int8Array {
  const columns = values.length / rows;
  const result = new Int8Array(values.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      result[column * rows + row] = values[row * columns + column] as number;
  }
  return result;
}
