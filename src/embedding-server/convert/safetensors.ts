export interface Matrix {
  shape: number[];
  values: Float32Array;
}

interface HeaderEntry {
  dtype: string;
  shape: number[];
  data_offsets: [start: number, end: number];
}

/** The tensors of a safetensors file, by name, as 32-bit floats. */
export function readSafetensors(file: Buffer): (name: string) => Matrix {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const header: Record<string, HeaderEntry | undefined> = JSON.parse(file.toString('utf8', 8, dataStart));
  return (name) => {
    const entry = header[name];
    if (!entry) throw new Error(`its weights lack ${name}`);
    const [start, end] = entry.data_offsets;
    // A copy, because a typed array must start on a multiple of its element's size.
    const { buffer } = new Uint8Array(file.subarray(dataStart + start, dataStart + end));
    if (entry.dtype === 'F32') return { shape: entry.shape, values: new Float32Array(buffer) };
    if (entry.dtype !== 'BF16') throw new Error(`its weights are ${entry.dtype}, and only F32 and BF16 can be read`);
    // A bfloat16 is the upper half of a float32.
    const widened = new Uint32Array(new Uint16Array(buffer));
    for (let i = 0; i < widened.length; i++) widened[i] = (widened[i] as number) << 16;
    return { shape: entry.shape, values: new Float32Array(widened.buffer) };
  };
}
