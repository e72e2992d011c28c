import { counted } from '../../common/text.js';
import type { DefinitionId, Place, UseSite } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import type { Sources } from '../../indexer/reading.js';
import type { Ref } from '../../model/code.js';
import { callText, lineText } from '../graph/call-text.js';
import { comparePlaces, isFile, isSamePlace } from '../graph/places.js';
import { MAX_STEPS, pageOf, type Step, type Walk, withTestsLast } from '../graph/walk.js';
import { refOf } from '../lookup/refs.js';
import { findMentions, type Mentions } from '../mentions/mentions.js';
import type { Sought } from '../mentions/sought.js';
import { isFormer } from './changes.js';
import { possibleTests } from './possible-tests.js';
import type { Trace, TraceEdge, TraceRequest } from './result.js';
import { testCommands } from './test-commands.js';

/** The lists beside the edges hold this many, or `limit` if that is more. */
const MIN_LISTED = 50;
/** Each line's text may cost a file read. */
const MAX_EDGE_TEXTS = 200;
/** A command runs this many test files, or `limit` if that was raised. */
const MIN_TESTS_RUN = 20;

/** Turns what a walk found into the parts of a reply. Refs are hashed, so only those that are shown are made. */
export class Presenter {
  readonly listed: number;
  private readonly refs = new Map<DefinitionId, Ref>();

  constructor(
    private readonly project: Project,
    private readonly sources: Sources,
    private readonly request: TraceRequest,
  ) {
    this.listed = Math.max(MIN_LISTED, request.limit);
  }

  ref(place: Place): Ref {
    let ref = this.refs.get(place.definition.id);
    if (!ref) {
      ref = refOf(this.project.root, place);
      // What was deleted cannot be opened.
      if (isFormer(place)) ref.drilldownID = undefined;
      this.refs.set(place.definition.id, ref);
    }
    return ref;
  }

  page(found: Walk, withText: boolean): Pick<Trace, 'edges' | 'total' | 'nextOffset' | 'hidden' | 'notes'> {
    const { offset, limit, depth, direction } = this.request;
    const { total, hidden, levels, frontier } = found;
    const isCut = total >= MAX_STEPS && levels.length < depth && frontier.length > 0;
    const note = `The trace stopped at depth ${levels.length}, having found ${counted(total, 'edge')}.`;
    return {
      ...this.edges(pageOf(direction === 'impact' ? withTestsLast(found) : found, offset, limit), total, withText),
      hidden,
      notes: isCut ? [note] : [],
    };
  }

  edges(page: readonly Step[], total: number, withText: boolean): Pick<Trace, 'edges' | 'total' | 'nextOffset'> {
    const edges = page.map((step, at): TraceEdge => {
      const { edge, near, far, depth } = step;
      const isBackwards = this.runsAgainstEdge(step);
      const { kind, line, name, confidence, access } = edge;
      const [source, target] = isBackwards ? [far, near] : [near, far];
      const text = withText && at < MAX_EDGE_TEXTS ? this.textAt(edge, kind === 'call') : undefined;
      const reaches = isBackwards ? 'from' : 'to';
      return {
        kind,
        from: this.ref(source),
        to: this.ref(target),
        line,
        name,
        confidence,
        access,
        depth,
        reaches,
        text,
      };
    });
    const end = this.request.offset + page.length;
    return { edges, total, nextOffset: end < total ? end : null };
  }

  unresolved(calls: readonly UseSite[]): Pick<Trace, 'unresolved' | 'unresolvedCount'> {
    const unresolved = calls
      .slice(0, this.listed)
      .map((call) => ({ path: call.from.file.path, line: call.line, text: this.textAt(call, true) ?? call.name }));
    return { unresolved, unresolvedCount: calls.length };
  }

  /** `listed` are the sites that the reply has elsewhere. */
  mentions(
    sought: readonly Sought[],
    listed: readonly UseSite[],
    signal: AbortSignal,
  ): Promise<Mentions & Pick<Trace, 'notes'>> {
    const { includeTests } = this.request;
    return findMentions(this.project, this.sources, sought, { limit: this.listed, includeTests, listed, signal });
  }

  /** `own` is test code that is concerned without being reached. */
  tests(
    { levels }: Walk,
    starts: readonly Place[],
    own: readonly Place[] = [],
  ): Pick<Trace, 'tests' | 'testCount' | 'testFiles' | 'possibleTestFiles' | 'testCommands'> {
    const seen = new Set<DefinitionId>();
    const files = new Set<string>();
    let tests: Place[] = [];
    const reached = levels.map((level) => level.filter(({ isTest }) => isTest).map(({ far }) => far));
    for (const level of [own, ...reached]) {
      const fresh = level.filter(({ definition }) => !seen.has(definition.id) && seen.add(definition.id));
      for (const path of [...new Set(fresh.map(({ file }) => file.path))].sort()) files.add(path);
      if (tests.length >= this.listed) continue;
      tests = tests.concat(fresh.sort((a, b) => Number(isFile(a)) - Number(isFile(b)) || comparePlaces(a, b)));
    }
    const shown = tests.slice(0, this.listed).map((place) => this.ref(place));
    const { direction, limit, includeTests } = this.request;
    const further = direction === 'impact' && includeTests ? possibleTests(this.project.index, starts) : [];
    const possibleTestFiles = further.filter((path) => !files.has(path) && files.add(path));
    const run = direction === 'impact' ? [...files].slice(0, limit > MIN_LISTED ? limit : MIN_TESTS_RUN) : [];
    const commands = testCommands(this.project.index, this.sources, run);
    return { tests: shown, testCount: seen.size, testFiles: [...files], possibleTestFiles, testCommands: commands };
  }

  private runsAgainstEdge({ edge, near, far }: Step): boolean {
    if (edge.kind === 'import') return far.file.path === edge.from.file.path;
    // Both ends of a recursive call are the same, so the trace's direction decides.
    if (isSamePlace(near, far)) return this.request.direction !== 'callees' && this.request.direction !== 'path';
    return isSamePlace(far, edge.from);
  }

  private textAt(site: UseSite, isCall: boolean): string | undefined {
    return (isCall ? callText : lineText)(this.sources.lines(site.from.file) ?? [], site);
  }
}
