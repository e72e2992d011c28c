// What a report points at in a project: by name, by path and by frame, and from there along the graph.
import type { Chunk, CodeIndex, DefinitionId, IndexedFile, Place } from '../../../indexer/index/code-index.js';
import type { Project } from '../../../indexer/project.js';
import { calleesOf, callersOf, supersOf } from '../../graph/neighbours.js';
import { isCallable, isFile, isProgram, isTestCode, isType, moduleOf, withContents } from '../../graph/places.js';
import { entriesCalled } from '../../lookup/entries.js';
import { PathEndings } from '../../lookup/installed.js';
import { placesNamed } from '../../lookup/symbols.js';
import type { Report, ReportPart } from './parse.js';

export const CLUES = [
  'namedInTitle',
  'namedInProse',
  'namedInCode',
  /** Its name is a word of the title, which may be no more than English. */
  'wordInTitle',
  'frame',
  /** The report names its file, or with a line, the definition itself. */
  'path',
  /** It belongs to a type that the report names, or to one of that type's bases. */
  'member',
  'inherited',
  /** One call, and two, below what the report names. */
  'callee',
  'deeperCallee',
  /** It calls what the report names. */
  'caller',
  /** It calls, or is called by, what the report's words match best. */
  'nearMatch',
  /** The tests that match the report best call it. */
  'tested',
] as const;
export type ClueKind = (typeof CLUES)[number];

export interface Clue extends Place {
  /** From 0 to 1. */
  strength: number;
  /** What led here. */
  via?: Place;
}

export type Clues = Record<ClueKind, Map<DefinitionId, Clue>>;

const MAX_NAMES = 300;
const MAX_NAMESAKES = 40;
const MAX_FRAMES = 40;
const MAX_SEEDS = 30;
const MAX_ANCESTORS = 6;
const NAME = /(`?)([\p{L}_$][\p{L}\p{N}_$]{0,80}(?:(?:\.|::|#|->)[\p{L}_$][\p{L}\p{N}_$]{0,80}){0,8})(\(|`)?/gu;
const IMPORTED = /\bimport (?:[\w.*]{1,80} as )?(\w+)/g;
const CODE_SPELLING = /^\p{L}+\p{Lu}|[_.:#>]/u;
const CLUE_OF_PART = { title: 'namedInTitle', prose: 'namedInProse', code: 'namedInCode' } as const;

export interface BestMatches {
  code: readonly Chunk[];
  tests: readonly Chunk[];
}

export function gatherClues(project: Project, report: Report, best: BestMatches): Clues {
  const imported = Array.from(`${report.prose}\n${report.code}`.matchAll(IMPORTED), ([, name = '']) => name);
  const finder = new ClueFinder(project.index, new PathEndings(project.index, project.root), new Set(imported));
  for (const part of ['title', 'prose', 'code'] as const) finder.readNames(report[part], part);
  finder.readPaths(report);
  finder.readFrames(report);
  for (const request of report.requests) finder.readRoutes(entriesCalled(project, request));
  finder.followTypes();
  finder.followCalls(best);
  return finder.clues;
}

class ClueFinder {
  readonly clues = Object.fromEntries(CLUES.map((kind) => [kind, new Map()])) as Clues;

  constructor(
    private readonly index: CodeIndex,
    private readonly endings: PathEndings,
    private readonly imported: ReadonlySet<string>,
  ) {}

  readNames(text: string, part: ReportPart): void {
    const names = new Map<string, boolean>();
    for (const [, tick, name = '', after] of text.matchAll(NAME)) {
      const isCode = part === 'code' || CODE_SPELLING.test(name) || after === '(' || Boolean(tick && after);
      if (name.length > 1 && names.size < MAX_NAMES) names.set(name, isCode || (names.get(name) ?? false));
    }
    for (const [name, isCode] of names) {
      // A capital may be all that marks a class's name in a sentence.
      if (isCode || /^\p{Lu}/u.test(name))
        this.readName(name.split(/\.|::|#|->/), CLUE_OF_PART[part], isCode ? 1 : 0.5);
      if (!isCode && part === 'title') this.share('wordInTitle', inProgram(this.index.named(name)), 1);
    }
  }

  /** A route is often one line, so what it runs counts as named too. */
  readRoutes(routes: readonly Place[]): void {
    this.share('namedInProse', [...routes, ...routes.flatMap((route) => inProgram(calleesOf(this.index, route)))], 1);
  }

  readPaths({ paths }: Report): void {
    for (const frame of paths) {
      const { files, shared } = this.endings.closestTo(frame.path);
      const isPlausible = shared > 1 || !frame.path.includes('/');
      if (isPlausible) this.noteFiles(files);
      const place = isPlausible && frame.line ? this.endings.placeOf(frame) : undefined;
      if (place) this.note('path', place, 1);
    }
  }

  /** Frames of libraries and of tests are passed over, so the first that is left is the project's nearest to the fault. */
  readFrames({ traces }: Report): void {
    for (const [at, trace] of traces.slice(0, MAX_FRAMES).entries()) {
      const places = trace.slice(0, MAX_FRAMES * 5).flatMap((frame) => this.endings.placeOf(frame) ?? []);
      const [tests, own] = [places.filter(isTestCode), places.filter((place) => !isTestCode(place))];
      for (const [depth, place] of own.slice(0, MAX_FRAMES).entries())
        this.note('frame', place, (at === 0 ? 1 : 0.7) / (1 + depth));
      for (const test of tests) this.noteEach('tested', calleesOf(this.index, test), { ...test, strength: 1 });
    }
  }

  followTypes(): void {
    for (const type of this.seeds().filter(isType)) {
      const lineage = new Map([[type.definition.id, type as Place]]);
      for (const each of lineage.values()) {
        const kind = lineage.size === 1 ? 'member' : 'inherited';
        for (const member of withContents(this.index, each).slice(1)) this.note(kind, member, type.strength, type);
        if (lineage.size > MAX_ANCESTORS) continue;
        for (const base of supersOf(this.index, each)) lineage.set(base.definition.id, base);
      }
    }
  }

  followCalls(best: BestMatches): void {
    const { index, clues } = this;
    for (const seed of this.seeds()) {
      if (isCallable(seed)) this.noteEach('callee', calleesOf(index, seed), seed);
      this.noteEach('caller', inProgram(callersOf(index, seed)), seed);
    }
    for (const seed of strongest([...clues.callee.values()]))
      this.noteEach('deeperCallee', calleesOf(index, seed), seed);
    for (const [at, match] of best.code.entries()) {
      const seed = { ...match, strength: 1 / (1 + at / 3) };
      this.noteEach('nearMatch', calleesOf(index, match), seed);
      this.noteEach('nearMatch', inProgram(callersOf(index, match)), seed);
    }
    for (const [at, test] of best.tests.entries())
      this.noteEach('tested', calleesOf(index, test), { ...test, strength: 1 / (1 + at / 3) });
  }

  /** In `df.groupby.mean` only the last part or two may be definitions, and the first may be a module. */
  private readName(parts: readonly string[], kind: ClueKind, strength: number): void {
    for (let end = parts.length; end > 0; end--) {
      const name = parts[end - 1] as string;
      const exactly = (some: readonly string[]): Place[] =>
        inProgram(placesNamed(this.index, some)).filter(({ definition }) => definition.name === name);
      const qualified = end > 1 ? exactly(parts.slice(end - 2, end)) : [];
      const namesakes = qualified.length > 0 ? qualified : exactly([name]);
      // A bare name, or one after an imported module's, is likelier a function or a class than a member.
      const isTopLevel = end === 1 ? parts.length === 1 : this.imported.has(parts[end - 2] as string);
      const topLevel = isTopLevel ? namesakes.filter(({ definition }) => definition.qualifiedName === name) : [];
      this.share(kind, namesakes, strength);
      this.share(kind, topLevel, strength);
      if (end > 1) this.noteFiles(this.endings.modulesAt(parts.slice(0, end)));
    }
  }

  /** A name that many definitions have says little about each. */
  private share(kind: ClueKind, namesakes: readonly Place[], strength: number): void {
    if (namesakes.length > MAX_NAMESAKES * 5) return;
    for (const place of namesakes) this.note(kind, place, strength / Math.sqrt(namesakes.length));
  }

  private noteFiles(files: readonly IndexedFile[]): void {
    if (files.length > MAX_NAMESAKES) return;
    for (const file of files) this.note('path', moduleOf(this.index, file), 1 / files.length);
  }

  /** So does being one of many neighbours. */
  private noteEach(kind: ClueKind, neighbours: readonly Place[], from: Clue): void {
    for (const place of inProgram(neighbours)) this.note(kind, place, from.strength / neighbours.length ** 0.25, from);
  }

  private note(kind: ClueKind, { file, definition }: Place, strength: number, via?: Place): void {
    const known = this.clues[kind].get(definition.id);
    if (!known || known.strength < strength) this.clues[kind].set(definition.id, { file, definition, strength, via });
  }

  /** What the report itself points at, as far as it is worth following. */
  private seeds(): Clue[] {
    const weights = { namedInTitle: 1, frame: 1, namedInProse: 0.7, namedInCode: 0.5, wordInTitle: 0.4 };
    const weighed = Object.entries(weights).flatMap(([kind, weight]) =>
      [...this.clues[kind as ClueKind].values()].map((clue) => ({ ...clue, strength: clue.strength * weight })),
    );
    return strongest(weighed.filter((clue) => !isFile(clue)));
  }
}

function strongest(clues: Clue[]): Clue[] {
  return clues.sort((a, b) => b.strength - a.strength).slice(0, MAX_SEEDS);
}

const inProgram = <Each extends Place>(places: readonly Each[]): Each[] => places.filter(isProgram);
