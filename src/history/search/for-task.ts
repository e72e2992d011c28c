// The few commits and documents that are worth showing to someone who described a task and did not ask for them.
import type { History } from '../history.js';
import { type Candidate, type Finding, holds } from './finding.js';
import type { HistoryQuery } from './query.js';
import { type Meaning, searchHistory } from './search.js';

const MAX_FINDINGS = 2;
const EMBEDDED_COMMITS = 3;
const SHARE_OF_BEST = 0.8;
/** Of the time that there is. The model has the rest. */
const GIT_SHARE = 0.2;
/**
 * A long history has something on every topic. So what is not about code that the task names must fit very well,
 * and more so if its meaning is unknown.
 */
const GOOD = {
  named: { shared: 1.2, score: 0.5, byWordsAlone: 2.5 },
  other: { shared: 2, score: 0.6, byWordsAlone: 5 },
};

const barOf = ({ about }: Candidate): typeof GOOD.named => (about ? GOOD.named : GOOD.other);
const isWorth = (candidate: Candidate): boolean => holds(candidate) && candidate.fit.shared >= barOf(candidate).shared;

function isGood(finding: Finding): boolean {
  const { cosine, fit, score, about } = finding;
  if (about && 'passage' in finding && finding.passage.kind === 'decision') return holds(finding);
  const bar = barOf(finding);
  return isWorth(finding) && (cosine === undefined ? fit.shared >= bar.byWordsAlone : score >= bar.score);
}

/** Only commits that give a reason, decisions and guides, and only those that still hold. */
export async function findingsForTask(
  history: History,
  task: string,
  meaning: Meaning | undefined,
  patienceMs: number,
): Promise<{ findings: Finding[]; query: HistoryQuery }> {
  const { findings, query } = await searchHistory(history, {
    text: task,
    wanted: MAX_FINDINGS,
    commitKinds: ['reasoned'],
    documentKinds: ['decision', 'guide'],
    meaning: meaning && { ...meaning, count: EMBEDDED_COMMITS, isWorth, patienceMs: patienceMs * (1 - GIT_SHARE) },
    patienceMs: patienceMs * GIT_SHARE,
  });
  const good = findings.filter(isGood);
  const bar = (good[0]?.score ?? 0) * SHARE_OF_BEST;
  return { findings: good.filter(({ score, about }) => about || score >= bar).slice(0, MAX_FINDINGS), query };
}
