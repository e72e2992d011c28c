import type { Definition } from '../../model/code.js';
import type { IndexedDefinition, IndexedFile, Place } from './code-index.js';
import { Recent } from './recent.js';
import type { RecordFile, Span } from './record-file.js';
import type { TrackedFile } from './records.js';

/** Of JSON. As objects it takes about twice as much. */
const RECENT_BYTES = 8_000_000;

/** One version of a file. Its definitions have consecutive ids, and so have its chunks. */
export interface FileEntry {
  file: TrackedFile;
  firstDefinition: number;
  /** Without its fields, which follow the others. */
  outlineLength: number;
  firstChunk: number;
  /** Of its definitions and its chunks' vector keys. */
  span: Span;
  /** By position, the names that replace the stored ones. */
  qualified?: Map<number, string>;
}

export interface Decoded {
  all: IndexedDefinition[];
  outline: IndexedDefinition[];
  vectorKeys: (string | null)[];
  byKey?: Map<string, IndexedDefinition>;
}

/** Reads files' definitions on demand, and keeps those that were used lately. */
export class Outlines {
  private readonly recent = new Recent<FileEntry, Decoded>(RECENT_BYTES);

  constructor(private readonly records: RecordFile) {}

  /** `definitions` is JSON. */
  write(definitions: string, vectorKeys: (string | undefined)[]): Span {
    return this.records.write(`[${definitions},${JSON.stringify(vectorKeys)}]`);
  }

  /** Places that were handed out stay readable. */
  remove(entry: FileEntry): void {
    this.records.evict(entry.span);
    this.recent.delete(entry);
  }

  qualify(entry: FileEntry, position: number, qualifiedName: string): void {
    entry.qualified = (entry.qualified ?? new Map()).set(position, qualifiedName);
    Object.assign(this.atHand(entry)?.all[position] ?? {}, { qualifiedName });
  }

  atHand(entry: FileEntry): Decoded | undefined {
    return this.recent.get(entry);
  }

  of(entry: FileEntry): Decoded {
    return this.recent.get(entry) ?? this.decode(entry);
  }

  byKey(entry: FileEntry, key: string): IndexedDefinition | undefined {
    const decoded = this.of(entry);
    decoded.byKey ??= new Map(decoded.all.map((definition) => [definition.key, definition]));
    return decoded.byKey.get(key);
  }

  /** Most places are only counted, or judged by their file, so the definition is read when it is first looked at. */
  placeAt(entry: FileEntry, position: number): Place {
    const definition = this.atHand(entry)?.all[position];
    return definition ? { file: entry.file, definition } : new UnreadPlace(this, entry, position);
  }

  release(): void {
    this.recent.clear();
  }

  private decode(entry: FileEntry): Decoded {
    const [definitions, vectorKeys]: [Definition[], (string | null)[]] = JSON.parse(this.records.text(entry.span));
    const all = definitions.map((each, position) =>
      Object.assign(each, { id: entry.firstDefinition + position, position }),
    );
    for (const [at, qualifiedName] of entry.qualified ?? []) Object.assign(all[at] ?? {}, { qualifiedName });
    const decoded = { all, outline: all.slice(0, entry.outlineLength), vectorKeys };
    this.recent.trim();
    this.recent.set(entry, decoded, entry.span.length);
    return decoded;
  }
}

export class UnreadPlace implements Place {
  /** On each instance rather than the prototype, so that it is copied like any other property. */
  static readonly #DEFINITION: PropertyDescriptor = {
    enumerable: true,
    get(this: UnreadPlace): IndexedDefinition | undefined {
      return UnreadPlace.decoded(this).all[this.#position];
    },
  };
  readonly file: IndexedFile;
  declare readonly definition: IndexedDefinition;
  readonly #outlines: Outlines;
  readonly #entry: FileEntry;
  readonly #position: number;

  constructor(outlines: Outlines, entry: FileEntry, position: number) {
    this.file = entry.file;
    this.#outlines = outlines;
    this.#entry = entry;
    this.#position = position;
    Object.defineProperty(this, 'definition', UnreadPlace.#DEFINITION);
  }

  static decoded(place: UnreadPlace): Decoded {
    return place.#outlines.of(place.#entry);
  }
}
