// Follows a file's pointers through the index.
import { posix } from 'node:path';
import { compareText, pushTo } from '../../common/collections.js';
import type { Confidence } from '../../model/code.js';
import type { Edge, IndexedFile, LinkedIndex, Place } from '../index/code-index.js';
import { PLACEHOLDER, type Pointer } from '../parse/entries/wiring.js';
import { wordsOf } from '../parse/links.js';

const MAX_ANCESTORS = 20;
/** How many lines below a call's name its arguments are looked for. */
const ARGUMENT_LINES = 6;

export interface Target extends Place {
  confidence: Confidence;
  /** The edge that leads straight to it. */
  edge?: Edge;
}

/** Those whose paths share the most folders with a path, as the parts of one application do in a repository of many. */
export function nearestTo<Each>(path: string, all: readonly Each[], pathOf: (each: Each) => string): Each[] {
  const folders = path.split('/').slice(0, -1);
  const shared = all.map((each) => {
    const other = pathOf(each).split('/');
    const differs = folders.findIndex((folder, at) => folder !== other[at]);
    return differs < 0 ? folders.length : differs;
  });
  const most = shared.reduce((a, b) => Math.max(a, b), 0);
  return all.filter((_, at) => shared[at] === most);
}

interface FileView {
  byKey: Map<string, Place>;
  outline: Place[];
  byLine: Map<number, Edge[]>;
}

/** One pass's view of the index. It notes what it read, so that a change to anything else needs no new pass. */
export class Targets {
  readonly namesRead: Set<string> = new Set();
  private readonly views = new Map<string, FileView>();
  private filesByStem: Map<string, IndexedFile[]> | undefined;

  constructor(private readonly index: LinkedIndex) {}

  get pathsRead(): Set<string> {
    return new Set(this.views.keys());
  }

  outline(path: string): Place[] {
    return this.view(path).outline;
  }

  place(path: string, key: string): Place | undefined {
    return this.view(path).byKey.get(key);
  }

  hasFile(path: string): boolean {
    return this.index.file(path) !== undefined;
  }

  find(path: string, pointer: Pointer): Target | undefined {
    if (typeof pointer === 'string') {
      const place = this.place(path, pointer);
      return place && { ...place, confidence: 'exact' };
    }
    if ('module' in pointer) return this.module(path, pointer.module);
    if ('function' in pointer) return this.onlyFunction(pointer.function);
    const found = 'type' in pointer ? this.type(path, pointer.type) : this.bound(path, pointer.name, pointer.line);
    const member = found && pointer.member ? this.member(found, pointer.member) : undefined;
    return found && member ? { ...member, confidence: found.confidence } : found;
  }

  /** A class's own member of that name, or the one that it inherits. */
  member(type: Place, name: string): Place | undefined {
    for (const { file, definition } of this.lineage(type)) {
      const found = this.outline(file.path).find(
        (each) => each.definition.parent === definition.position && each.definition.name === name,
      );
      if (found) return found;
    }
    return undefined;
  }

  /** A type, and then its ancestors. */
  lineage(type: Place): Place[] {
    const types = new Map([[type.definition.id, type]]);
    for (const each of types.values()) {
      if (types.size > MAX_ANCESTORS) break;
      for (const base of this.usedBy(each, /extends|implements/)) types.set(base.definition.id, base);
    }
    return [...types.values()];
  }

  usedBy({ file, definition }: Place, kinds: RegExp): Place[] {
    return [...this.view(file.path).byLine.values()]
      .flat()
      .filter(({ from, kind }) => from.definition.key === definition.key && kinds.test(kind))
      .flatMap(({ toPath, toKey }) => this.place(toPath, toKey) ?? []);
  }

  /** A text with the values of the constants that other files define. */
  filled(path: string, text: string, line: number): string {
    return text.replace(PLACEHOLDER, (placeholder, name: string) => {
      for (let at = line; at < line + ARGUMENT_LINES; at++) {
        const constant = this.bound(path, wordsOf(name).at(-1) ?? '', at)?.definition;
        const value = constant && /= ?(["'`])([^"'`]*)\1(?: as const)?$/.exec(constant.signature)?.[2];
        if (value !== undefined) return value;
      }
      return placeholder;
    });
  }

  private bound(path: string, name: string, line: number): Target | undefined {
    const named =
      this.view(path)
        .byLine.get(line)
        ?.filter((edge) => edge.name === name) ?? [];
    // An import has an edge to the module that it names, after one to the file that defines what it takes.
    const edge = named.find(({ confidence }) => confidence !== 'guess');
    const place = edge && this.place(edge.toPath, edge.toKey);
    return place && { ...place, confidence: edge.confidence, edge };
  }

  private named(name: string): readonly Place[] {
    const places = this.index.named(name);
    this.namesRead.add(name.toLowerCase());
    for (const { file } of places) this.view(file.path);
    return places;
  }

  private onlyFunction(name: string): Target | undefined {
    const [only, other] = this.named(name).filter(({ definition }) => definition.name === name);
    return only && !other ? { file: only.file, definition: only.definition, confidence: 'likely' } : undefined;
  }

  /** With the modules around it, which a qualified name may leave out. */
  private wordsOfName({ file, definition }: Place): string[] {
    const outer = definition.parent > 0 ? this.outline(file.path)[definition.parent] : undefined;
    const written = /^(?:class|module) ([\w:]+)/.exec(definition.signature)?.[1] ?? definition.name;
    return [...(outer ? this.wordsOfName(outer) : []), ...wordsOf(written)];
  }

  private type(path: string, dotted: string): Target | undefined {
    // Rails lets a project spell `Api` as `API`.
    const wanted = dotted.toLowerCase();
    const last = wanted.split('.').at(-1) as string;
    const classes = this.named(last).filter(({ definition }) => definition.kind === 'class');
    const nameOf = (place: Place): string => this.wordsOfName(place).join('.').toLowerCase();
    const exact = classes.filter((each) => nameOf(each) === wanted);
    const [found] = nearestTo(
      path,
      exact.length > 0 || last !== wanted ? exact : classes,
      ({ file }) => file.path,
    ).sort((a, b) => compareText(a.file.path, b.file.path));
    const place = found && this.place(found.file.path, found.definition.key);
    return place && { ...place, confidence: exact.length > 0 ? 'exact' : 'likely' };
  }

  private module(path: string, ending: string): Target | undefined {
    const moduleOf = (file: IndexedFile): string => file.path.replace(/(?:\/__init__)?\.\w+$/, '');
    if (!this.filesByStem) {
      this.filesByStem = new Map();
      for (const file of this.index.files()) pushTo(this.filesByStem, posix.basename(moduleOf(file)), file);
    }
    const fitting = (this.filesByStem.get(posix.basename(ending)) ?? []).filter(
      (file) => `/${moduleOf(file)}`.endsWith(`/${ending}`) && posix.extname(file.path) === posix.extname(path),
    );
    const [file] = nearestTo(path, fitting, (each) => each.path).sort(
      (a, b) => a.path.length - b.path.length || compareText(a.path, b.path),
    );
    const place = file && this.outline(file.path)[0];
    return place && { ...place, confidence: 'likely' };
  }

  private view(path: string): FileView {
    let view = this.views.get(path);
    if (view) return view;
    const file = this.index.file(path);
    const placeOf = (definition: Place['definition']): Place => ({ file: file as IndexedFile, definition });
    const outline = file ? this.index.outline(file).map(placeOf) : [];
    const all = [...outline, ...(file ? this.index.fields(file).map(placeOf) : [])];
    view = { outline, byKey: new Map(all.map((each) => [each.definition.key, each])), byLine: new Map() };
    for (const edge of this.index.edges.boundInFile(path)) pushTo(view.byLine, edge.line, edge);
    this.views.set(path, view);
    return view;
  }
}
