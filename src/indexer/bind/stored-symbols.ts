import { Recent } from '../index/recent.js';
import type { RecordReader, Span } from '../index/record-file.js';
import { FileSymbols } from '../resolve/symbols/file-symbols.js';
import type { SymbolFiles } from '../resolve/symbols/project-symbols.js';

/** Of JSON. With their tables, surfaces take about five times as much. */
const RECENT_BYTES = 12_000_000;

/** Reads files' surfaces for the binder on demand, and keeps those that were used lately. */
export class StoredSymbols implements SymbolFiles {
  private readonly recent = new Recent<string, FileSymbols>(RECENT_BYTES);

  constructor(
    private readonly records: RecordReader,
    private readonly spanOf: (path: string) => Span | undefined,
  ) {}

  /** What `get` reads. */
  static recordOf(definitionKeys: string[], surface: string): string {
    return `[${JSON.stringify(definitionKeys)},${surface}]`;
  }

  get(path: string): FileSymbols | undefined {
    return this.recent.get(path) ?? this.read(path);
  }

  /** It is read back when a binding needs it, so a large update does not keep all that it parsed. */
  set(path: string): void {
    this.recent.delete(path);
  }

  delete(path: string): void {
    this.recent.delete(path);
  }

  /** Only between two bindings. */
  trim(): void {
    this.recent.trim();
  }

  clear(): void {
    this.recent.clear();
  }

  private read(path: string): FileSymbols | undefined {
    const span = this.spanOf(path);
    if (!span) return undefined;
    const [keys, surface] = JSON.parse(this.records.text(span));
    const file = new FileSymbols(
      path,
      keys.map((key: string) => ({ key })),
      surface,
    );
    this.recent.set(path, file, span.length);
    return file;
  }
}
