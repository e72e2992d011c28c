import type { Definition } from '../../model/code.js';
import type { IndexedDefinition, IndexedFile, Place } from './code-index.js';
import { Recent } from './recent.js';
import type { RecordFile, Span } from './record-file.js';
import type { ChunkRecord, TrackedFile } from './records.js';

/** Of JSON. As objects it takes about twice as much. */
const RECENT_BYTES = 8_000_000;

/** A generated header has thousands of definitions, of which a search wants one. */
const PAGE_LENGTH = 128;

/** One version of a file. Its definitions have consecutive ids, and so have its chunks. */
export interface FileEntry {
  file: TrackedFile;
  firstDefinition: number;
  /** Without its fields, which follow the others. */
  outlineLength: number;
  firstChunk: number;
  /** Of its definitions, with their chunks' vector keys. */
  pages: Span[];
  /** By position, the names that replace the stored ones. */
  qualified?: Map<number, string>;
}

interface Page {
  definitions: IndexedDefinition[];
  /** Among the file's chunks, where those of this page begin. */
  firstChunk: number;
  vectorKeys: (string | null)[];
}

interface Whole {
  all: IndexedDefinition[];
  outline: IndexedDefinition[];
  byKey?: Map<string, IndexedDefinition>;
}

const pageOf = (position: number): number => Math.floor(position / PAGE_LENGTH);

/** Reads files' definitions on demand, and keeps those that were used lately. */
export class Outlines {
  private readonly pages = new Recent<Span, Page>(RECENT_BYTES);
  private readonly wholes = new Recent<FileEntry, Whole>(RECENT_BYTES);

  constructor(private readonly records: RecordFile) {}

  /** `json` is `definitions` as text. `chunks` are in their order. */
  write(definitions: readonly Definition[], json: string, chunks: readonly ChunkRecord[]): Span[] {
    const spans: Span[] = [];
    let chunk = 0;
    for (let start = 0; start === 0 || start < definitions.length; start += PAGE_LENGTH) {
      const own =
        definitions.length > PAGE_LENGTH ? JSON.stringify(definitions.slice(start, start + PAGE_LENGTH)) : json;
      const first = chunk;
      while ((chunks[chunk]?.definition ?? Infinity) < start + PAGE_LENGTH) chunk++;
      const keys = JSON.stringify(chunks.slice(first, chunk).map(({ vectorKey }) => vectorKey));
      spans.push(this.records.write(`[${own},${first},${keys}]`));
    }
    return spans;
  }

  /** Places that were handed out stay readable. */
  remove(entry: FileEntry): void {
    for (const span of entry.pages) {
      this.records.evict(span);
      this.pages.delete(span);
    }
    this.wholes.delete(entry);
  }

  qualify(entry: FileEntry, position: number, qualifiedName: string): void {
    entry.qualified = (entry.qualified ?? new Map()).set(position, qualifiedName);
    for (const known of [this.atHand(entry, position), this.wholes.get(entry)?.all[position]])
      Object.assign(known ?? {}, { qualifiedName });
  }

  /** Undefined if it would have to be read. */
  atHand(entry: FileEntry, position: number): IndexedDefinition | undefined {
    return this.pages.get(entry.pages[pageOf(position)] as Span)?.definitions[position % PAGE_LENGTH];
  }

  definitionAt(entry: FileEntry, position: number): IndexedDefinition | undefined {
    return this.page(entry, pageOf(position)).definitions[position % PAGE_LENGTH];
  }

  /** Of the file's chunk at `at`, whose definition is at `position`. */
  vectorKeyOf(entry: FileEntry, position: number, at: number): string | undefined {
    const { vectorKeys, firstChunk } = this.page(entry, pageOf(position));
    return vectorKeys[at - firstChunk] ?? undefined;
  }

  of(entry: FileEntry): Whole {
    const known = this.wholes.get(entry);
    if (known) return known;
    const all = ([] as IndexedDefinition[]).concat(...entry.pages.map((_, at) => this.page(entry, at).definitions));
    const whole = { all, outline: all.slice(0, entry.outlineLength) };
    this.wholes.trim();
    this.wholes.set(
      entry,
      whole,
      entry.pages.reduce((sum, { length }) => sum + length, 0),
    );
    return whole;
  }

  byKey(entry: FileEntry, key: string): IndexedDefinition | undefined {
    const whole = this.of(entry);
    whole.byKey ??= new Map(whole.all.map((definition) => [definition.key, definition]));
    return whole.byKey.get(key);
  }

  /** Most places are only counted, or judged by their file, so the definition is read when it is first looked at. */
  placeAt(entry: FileEntry, position: number): Place {
    const definition = this.atHand(entry, position);
    return definition ? { file: entry.file, definition } : new UnreadPlace(this, entry, position);
  }

  release(): void {
    this.pages.clear();
    this.wholes.clear();
  }

  private page(entry: FileEntry, number: number): Page {
    const span = entry.pages[number] as Span;
    const known = this.pages.get(span);
    if (known) return known;
    const [definitions, firstChunk, vectorKeys] = JSON.parse(this.records.text(span));
    (definitions as IndexedDefinition[]).forEach((definition, at) => {
      const position = number * PAGE_LENGTH + at;
      definition.id = entry.firstDefinition + position;
      definition.position = position;
      definition.qualifiedName = entry.qualified?.get(position) ?? definition.qualifiedName;
    });
    const page = { definitions, firstChunk, vectorKeys };
    this.pages.trim();
    this.pages.set(span, page, span.length);
    return page;
  }
}

export class UnreadPlace implements Place {
  /** On each instance rather than the prototype, so that it is copied like any other property. */
  static readonly #DEFINITION: PropertyDescriptor = {
    enumerable: true,
    get(this: UnreadPlace): IndexedDefinition | undefined {
      return this.#outlines.definitionAt(this.#entry, this.#position);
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

  static vectorKeyOf(place: UnreadPlace, at: number): string | undefined {
    return place.#outlines.vectorKeyOf(place.#entry, place.#position, at);
  }
}
