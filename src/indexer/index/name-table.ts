import type { Steps } from '../../common/steps.js';
import { Postings } from '../../retrieval/postings.js';
import { StringTable, withRoom } from '../../retrieval/string-table.js';
import type { ChunkId, FileId } from './code-index.js';

/** Finds definitions by name, in any letter case. It lists removed ones too, until `retain`. */
export class NameTable {
  /** The first chunk of each definition. */
  private readonly chunks = new Postings();
  private readonly spellings = new StringTable();
  /** By chunk id. */
  private spellingOf = new Int32Array(0);
  /** The files that have a field of the name. */
  private readonly fields = new Postings();

  addChunk(name: string, id: ChunkId): void {
    this.chunks.add(this.chunks.terms.numberOf(name.toLowerCase()), id);
    this.spellingOf = withRoom(this.spellingOf, id + 1);
    this.spellingOf[id] = this.spellings.numberOf(name);
  }

  addFields(names: readonly string[], id: FileId): void {
    for (const name of new Set(names.map((each) => each.toLowerCase())))
      this.fields.add(this.fields.terms.numberOf(name), id);
  }

  chunksNamed(name: string): ChunkId[] {
    return [...this.chunks.of(name.toLowerCase())];
  }

  filesWithField(name: string): FileId[] {
    return [...this.fields.of(name.toLowerCase())];
  }

  /** Each in the spelling of its first definition. */
  all(hasChunk: (id: ChunkId) => boolean, limit: number): string[] {
    const names: string[] = [];
    for (let term = 0; term < this.chunks.terms.size && names.length < limit; term++) {
      const id = this.chunks.listOf(term).find(hasChunk);
      if (id !== undefined) names.push(this.spellings.textOf(this.spellingOf[id] as number));
    }
    return names;
  }

  *retain(hasChunk: (id: ChunkId) => boolean, hasFile: (id: FileId) => boolean): Steps {
    const isSpelt = new Uint8Array(this.spellings.size);
    yield* this.chunks.retain((id) => {
      if (hasChunk(id)) isSpelt[this.spellingOf[id] as number] = 1;
      return hasChunk(id);
    });
    yield* this.spellings.retain((number) => isSpelt[number] === 1);
    yield* this.fields.retain(hasFile);
  }
}
