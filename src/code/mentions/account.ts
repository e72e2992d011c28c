import { pushTo } from '../../common/collections.js';
import type { CodeIndex, Edge, IndexedFile } from '../../indexer/index/code-index.js';
import { isFile } from '../graph/places.js';
import { type Sought, stemOf } from './sought.js';

/** What the graph accounts for in one file, by name. */
export class FileAccount {
  private readonly uses = new Map<string, Edge[]>();
  /** By what the imported file is called. */
  private readonly imports = new Map<string, Edge[]>();
  private readonly imported = new Set<string>();
  private readonly headers = new Map<string, number[]>();

  constructor(
    private readonly index: CodeIndex,
    file: IndexedFile,
  ) {
    for (const edge of index.edges.fromFile(file.path)) {
      if (edge.confidence === 'guess') continue;
      if (edge.kind !== 'import') pushTo(this.uses, edge.name, edge);
      else {
        pushTo(this.imports, stemOf(edge.toPath), edge);
        this.imported.add(edge.toPath);
      }
    }
    for (const { name, startLine, nameLine } of index.outline(file))
      for (let line = startLine; line <= nameLine; line++) pushTo(this.headers, name, line);
    for (const { name, nameLine } of index.fields(file)) pushTo(this.headers, name, nameLine);
  }

  /** The lines on which the name is bound, to anything. */
  boundLines(sought: Sought): Set<number> {
    return new Set(this.edgesOf(sought).map(({ line }) => line));
  }

  /** The lines of the headers that define the name, overloads included. */
  headerLines({ name }: Sought): Set<number> {
    return new Set(this.headers.get(name));
  }

  /** Whether an import of the name only prepares uses that are bound, or takes a namesake. */
  explainsImportOf(sought: Sought): boolean {
    const { name, place } = sought;
    const edges = this.edgesOf(sought);
    if (place && this.imported.has(place.file.path)) return edges.some(({ toPath }) => toPath === place.file.path);
    return (
      edges.length > 0 ||
      this.index.named(name).some(({ file, definition }) => definition.name === name && this.imported.has(file.path))
    );
  }

  private edgesOf({ name, place }: Sought): Edge[] {
    return [...(this.uses.get(name) ?? []), ...((place && isFile(place) && this.imports.get(name)) || [])];
  }
}
