/** pgvector's binary format. Sent as text, vectors load fifteen times slower into the embedded database. */
export function vectorParameter(vector: Float32Array): Buffer {
  const buffer = Buffer.alloc(4 + vector.byteLength);
  buffer.writeInt16BE(vector.length);
  Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength).copy(buffer, 4);
  buffer.subarray(4).swap32();
  return buffer;
}

/** `($1, $2), ($3, $4)` for a statement that inserts `rows`, whose parameters are `rows.flat()`. */
export function placeholders(rows: readonly (readonly unknown[])[]): string {
  let position = 0;
  return rows.map((row) => `(${row.map(() => `$${++position}`).join(', ')})`).join(', ');
}
