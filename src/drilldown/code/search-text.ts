import { describeRef, isFileRef } from '../../code/lookup/refs.js';
import type { CodeHit } from '../../code/search/hits.js';
import { openingOf } from '../../code/search/literals.js';
import { clip, counted, someOf } from '../../common/text.js';
import type { Ref } from '../../model/code.js';
import type { Reason } from '../../model/history.js';
import type { ZoomLevel } from '../../model/zoom.js';
import { type Budget, fits, largestFitting } from '../budget.js';
import { reasonLine } from '../history-text.js';
import { numberedCompactly } from '../source-text.js';

export interface HitsView {
  root: string;
  results: readonly CodeHit[];
  tests: readonly Ref[];
  reasons?: readonly Reason[];
  overview?: string;
  level: ZoomLevel;
  /** The query's quoted text. */
  literals: readonly string[];
  budget: Budget;
  audience: 'agent' | 'person';
}

/** Below 1, detail is the signature (0) or one line (-1). From 1 up, it is the most source lines a hit shows. */
const ONE_LINE = -1;
const SIGNATURE = 0;
const CALLERS_SHOWN = 3;
const OTHERS_SHOWN = 2;
const LINES_LISTED = 12;

/** Shows as much of each hit as fits: source shrinks first, then signatures go, and only then hits. */
export function renderHits(view: HitsView): string {
  const { root, results, tests, reasons = [], overview, level, budget, audience } = view;
  const related = reasons.length > 0 && ['May bear on this:', ...reasons.map(reasonLine)].join('\n  ');
  if (results.length === 0) return [`No code found in ${root}.`, related].filter(Boolean).join('\n');
  const longest = Math.max(...results.map((hit) => hit.snippetEndLine - hit.snippetStartLine + 1));
  const fullDetail = { 'ultra-wide': ONE_LINE, wide: SIGNATURE }[level as string] ?? longest;
  const open = audience === 'agent' ? "drill_down with a hit's ID or path:line" : 'fovea drill ID';
  const closest = tests.length > 0 && ['Closest tests:', ...tests.map((test) => `  ${describeRef(test)}`)].join('\n');
  const render = (detail: number, count: number): string => {
    const hits = results.slice(0, count).map((hit) => renderHit(hit, detail, view));
    const left = [
      detail < fullDetail && `Detail was cut to fit one reply; ${open} shows the rest.`,
      count < results.length &&
        `${counted(results.length - count, 'weaker hit')} did not fit. Narrow the search with filePattern or language.`,
    ];
    const parts = [`${counted(results.length, 'hit')} in ${root}`, overview, ...hits, closest, related, ...left];
    return parts.filter(Boolean).join(detail > SIGNATURE ? '\n\n' : '\n');
  };
  const detail = largestFitting(ONE_LINE, fullDetail, budget, (amount) => render(amount, results.length));
  const text = render(detail, results.length);
  if (fits(text, budget)) return text;
  return render(
    ONE_LINE,
    largestFitting(1, results.length, budget, (count) => render(ONE_LINE, count)),
  );
}

function renderHit(hit: CodeHit, detail: number, { root, literals }: HitsView): string {
  const marks = [
    hit.reason,
    hit.fallback && 'fallback',
    hit.recent && 'recent',
    hit.project !== root && `in ${hit.project}`,
  ].filter(Boolean);
  const title = `${hit.score.toFixed(2)} ${describeRef(hit)}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`;
  if (detail === ONE_LINE) return title;
  const terms = Object.entries(hit.explain ?? {}).map(([name, value]) => `${name} ${value > 0 ? '+' : ''}${value}`);
  const asides = [hit.analysis, terms.length > 0 && `score: ${terms.join(', ')}`];
  const indented = (lines: (string | false | undefined)[]): string[] =>
    lines.filter(Boolean).map((line) => `  ${line}`);
  if (detail === SIGNATURE)
    return [
      title,
      ...indented([clip(hit.signature, 200), linesNote('quoted text on', hit.literalLines), ...asides]),
    ].join('\n');

  const all = hit.snippet.split('\n');
  const skipped = Math.max(0, Math.min(hit.matchLine - hit.snippetStartLine - (detail >> 1), all.length - detail));
  const lines = all.slice(skipped, skipped + detail);
  const firstLine = hit.snippetStartLine + skipped;
  const shown = squeezed(lines.join(''));
  const unlessShown = (text = ''): string | false => !shown.includes(squeezed(text).slice(0, 40)) && text;
  const unseen = hit.literalLines?.filter((line) => line < firstLine || line >= firstLine + lines.length);
  return [
    title,
    ...indented([unlessShown(clip(hit.signature, 160)), unlessShown(hit.summary)]),
    numberedCompactly(lines, firstLine, 200, literals.map(openingOf)),
    ...indented([
      linesNote('quoted text also on', unseen),
      ...tracebackLines(hit),
      ...hit.memories.map(memoryLine),
      hit.why && reasonLine(hit.why),
      ...asides,
    ]),
  ].join('\n');
}

function linesNote(lead: string, lines: readonly number[] = []): string | false {
  return (
    lines.length > 0 && `${lead} ${lines.length > 1 ? 'lines' : 'line'} ${someOf(lines.map(String), LINES_LISTED)}`
  );
}

function squeezed(text: string): string {
  return text.replace(/[\s/*#,]+/g, '');
}

function tracebackLines(hit: CodeHit): string[] {
  const { importedBy, importerCount, path, kind } = hit;
  const namesOf = (refs: readonly Ref[]): string[] =>
    refs.map((ref) => {
      if (isFileRef(ref)) return ref.path;
      return ref.path === path ? ref.qualifiedName : `${ref.qualifiedName} (${ref.path})`;
    });
  const lineOf = (lead: string, refs: readonly Ref[], total: number, shown = OTHERS_SHOWN): string[] =>
    total > 0 ? [`${lead} ${someOf(namesOf(refs), shown, total)}`] : [];
  const lines = [
    ...lineOf('called by', hit.callers, hit.callerCount, CALLERS_SHOWN),
    ...lineOf('may be called, through what it implements, by', hit.indirectCallers, hit.indirectCallerCount),
    ...lineOf('used by', hit.users, hit.userCount),
    ...lineOf(kind === 'class' ? 'extended by' : 'implemented by', hit.implementers, hit.implementerCount),
  ];
  if (lines.length > 0 || importerCount === 0) return lines;
  return [`file imported by ${someOf(importedBy, 2, importerCount)}`];
}

export function memoryLine({ preview, freshness, drilldownID }: CodeHit['memories'][number]): string {
  const label = freshness && freshness !== 'fresh' ? `memory (${freshness})` : 'memory';
  return `${label}: ${preview}${drilldownID ? ` [${drilldownID}]` : ''}`;
}
