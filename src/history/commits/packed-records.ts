import { deflateRawSync, inflateRawSync } from 'node:zlib';

const BLOCK_SIZE = 32;

/** A list that only grows, compressed in small blocks. Commit messages take a third of their size in it. */
export class PackedRecords<Value> {
  private readonly blocks: string[] = [];
  private open: Value[] = [];

  push(value: Value): void {
    // A copy, since a slice of git's output would keep all of that alive.
    this.open.push(structuredClone(value));
    if (this.open.length < BLOCK_SIZE) return;
    // As a string, which takes less room than a buffer of this size.
    this.blocks.push(deflateRawSync(JSON.stringify(this.open), { level: 3 }).toString('latin1'));
    this.open = [];
  }

  at(position: number): Value {
    const block = this.blocks[Math.floor(position / BLOCK_SIZE)];
    const values: Value[] = block ? JSON.parse(inflateRawSync(Buffer.from(block, 'latin1')).toString()) : this.open;
    return values[position % BLOCK_SIZE] as Value;
  }
}
