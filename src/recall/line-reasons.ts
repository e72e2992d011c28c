// The decision and the commit behind the lines that an agent is working on. Nearly every line has a commit, so one is
// shown only if it gives a reason and speaks of those lines.

import { isCallable, placesIn } from '../code/graph/places.js';
import { within } from '../common/async.js';
import { oneLine } from '../common/text.js';
import { statesReason } from '../history/commits/message.js';
import { nameOf } from '../history/documents/documents.js';
import type { History } from '../history/history.js';
import { listed, messageText } from '../history/search/finding.js';
import { HistoryQuery } from '../history/search/query.js';
import type { Place } from '../indexer/index/code-index.js';
import { linesOf } from '../indexer/read/source-file.js';
import { mentionsIn } from '../memory/anchors/mentions.js';
import type { LineRange } from '../model/code.js';
import type { Passage } from '../model/history.js';
import type { ListedMemory } from '../model/memory-labels.js';
import type { FileUse } from '../protocol/hooks/messages.js';
import { listedForHook } from './from-history.js';

/** Whoever reads more than this is looking around, and not at any one thing. */
const MAX_LINES = 80;
const MAX_DEFINITIONS = 6;
/** Around an edit in a long function. */
const MARGIN = 5;
const MAX_COMMITS = 100;
/** The message of a commit to more files than this is seldom about these lines. */
const MAX_FILES = 8;
/** A message that does not name the code must share this many rare words with it. */
const MIN_SHARED = 2.5;
/** A message of up to this length is about one thing. */
const BRIEF_LENGTH = 600;
const PER_PLACE = 3;
const RECORD = /(?:^|[/_. -])(?:adrs?|decisions?)[\d/_. -]/i;

const lengthOf = ({ startLine, endLine }: LineRange): number => endLine - startLine + 1;
const overlap = (a: LineRange, b: LineRange): boolean => a.startLine <= b.endLine && a.endLine >= b.startLine;

/** A design note names many things in passing, but all that a decision record names is what it decided on. */
function decisionAbout({ documents }: History, places: readonly Place[]): ListedMemory[] {
  const bears = ({ kind, status, path, text }: Passage, place: Place): boolean =>
    !status &&
    (RECORD.test(path)
      ? kind === 'decision'
      : ['decision', 'guide'].includes(kind) && reasonsIn(text).some((reason) => reason.includes(nameOf(place))));
  const [passage] = places.flatMap((place) => documents.about(place, PER_PLACE).filter((each) => bears(each, place)));
  return passage ? [listedForHook({ passage })] : [];
}

/** The paragraphs and list items that give a reason. A long text speaks of several things. */
function reasonsIn(text: string): string[] {
  return text
    .split(/\n\s*\n|\n(?=\s*(?:[-*|]|\d+\.) )/)
    .filter(statesReason)
    .map(oneLine);
}

async function commitBehind(
  history: History,
  module: Place,
  range: LineRange,
  places: readonly Place[],
  patienceMs: number,
): Promise<ListedMemory[]> {
  const { commits, project } = history;
  const { log } = commits;
  const { file } = module;
  const reasoned = commits
    .numbersAt(file.path)
    .filter(
      (number) =>
        log.kindOf(number) === 'reasoned' && !log.isReverted(number) && log.files.countOf(number) <= MAX_FILES,
    )
    .slice(0, MAX_COMMITS)
    .map((number) => log.read(number))
    .filter((commit) => statesReason(messageText(commit)));
  if (reasoned.length === 0) return [];
  const code = linesOf(project.currentText(file) ?? '').slice(range.startLine - 1, range.endLine);
  const query = new HistoryQuery(history, code.join('\n'));
  const names = new Set(places.map(({ definition }) => definition.name));
  const speaksOfLines = (text: string): boolean =>
    mentionsIn(text).some((name) => names.has(name.replace(/.*[.:#]/, ''))) || query.fit(text).shared >= MIN_SHARED;
  const fitting = new Map<string, string>();
  for (const { commit, subject, body } of reasoned) {
    const isBrief = body.length <= BRIEF_LENGTH && !/^\s*[-*] /m.test(body);
    const reasons = isBrief ? [oneLine(body)] : reasonsIn(body);
    const text = reasons.map((reason) => [subject, reason].filter(Boolean).join(' — ')).find(speaksOfLines);
    if (text) fitting.set(commit, text);
  }
  // Git is slow on a long history, so it is asked last. Its answer is kept for the next time.
  const own = fitting.size > 0 ? await within(patienceMs, commits.ofLines(file.path, range)) : [];
  const commit = own?.find((each) => fitting.has(each.commit));
  return commit ? [listed({ commit }, fitting.get(commit.commit))] : [];
}

export async function reasonsForLines(
  history: History,
  { path, lines }: FileUse,
  patienceMs: number,
): Promise<ListedMemory[]> {
  const { index } = history.project;
  const file = index.file(path);
  const [module, ...places] = file ? placesIn(index, file) : [];
  if (!module) return [];
  const whole = module.definition;
  const ranges = (lines ?? [whole]).map(({ startLine, endLine }) => ({
    startLine,
    endLine: Math.min(endLine, whole.endLine),
  }));
  const [first] = ranges;
  if (!first || ranges.reduce((sum, range) => sum + lengthOf(range), 0) > MAX_LINES)
    return decisionAbout(history, [module]);

  const touched = places.filter(({ definition }) => ranges.some((range) => overlap(range, definition)));
  const innermostFirst = touched
    .toSorted((a, b) => lengthOf(a.definition) - lengthOf(b.definition))
    .slice(0, MAX_DEFINITIONS);
  // The lines of an edit are new, so the history is that of the function around them.
  const around = innermostFirst.find(
    (place) =>
      isCallable(place) && place.definition.startLine <= first.startLine && place.definition.endLine >= first.endLine,
  )?.definition;
  const range = around && lengthOf(around) <= MAX_LINES ? around : around ? widened(first, around) : first;
  return [
    ...decisionAbout(history, [...innermostFirst, module]),
    ...(await commitBehind(
      history,
      module,
      range,
      innermostFirst.filter((place) => isCallable(place) || lengthOf(place.definition) <= MAX_LINES),
      patienceMs,
    )),
  ];
}

function widened({ startLine, endLine }: LineRange, limit: LineRange): LineRange {
  return {
    startLine: Math.max(limit.startLine, startLine - MARGIN),
    endLine: Math.min(limit.endLine, endLine + MARGIN),
  };
}
