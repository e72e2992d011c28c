// How tools read a project: never waiting long, never showing old lines, and saying when the answer is incomplete.

import { setTimeout as sleep } from 'node:timers/promises';
import { abortable } from '../common/async.js';
import { FoveaError, messageOf } from '../common/errors.js';
import type { Progress } from '../common/progress.js';
import { counted } from '../common/text.js';
import type { FileId, IndexedFile } from './index/code-index.js';
import type { Project } from './project.js';
import { invalidTextNotes } from './read/invalid-text.js';
import { linesOf } from './read/source-file.js';

/** Long enough for a small project's first index. A larger one answers from what there is. */
export const PATIENCE_MS = 4000;
const PROGRESS_MS = 100;
const MAX_REREADS = 2;
/** These take about half a second, which is worth the wait. */
const FEW_TO_LINK = 100;

export interface Waiting {
  signal: AbortSignal;
  progress(progress: Progress): void;
}

/** Waits for `work` at most `patienceMs`, or until `isEnough`, relaying the project's progress meanwhile. */
export async function waitOn(
  project: Project,
  work: Promise<void>,
  waiting: Waiting,
  patienceMs = Infinity,
  isEnough = (): boolean => false,
): Promise<void> {
  let relay: NodeJS.Timeout | undefined;
  const enough = new Promise<void>((resolve) => {
    relay = setInterval(() => {
      if (isEnough()) resolve();
      else if (project.progress) waiting.progress(project.progress);
    }, PROGRESS_MS);
  });
  const giveUp = new AbortController();
  const patience = patienceMs === Infinity ? [] : [sleep(patienceMs, undefined, { signal: giveUp.signal })];
  try {
    await abortable(Promise.race([work, enough, ...patience]), waiting.signal);
  } finally {
    clearInterval(relay);
    giveUp.abort();
  }
}

/** Gives the index a moment to catch up with the disk. Throws only if there is nothing to answer from. */
export async function catchUp(
  project: Project,
  waiting: Waiting,
  patienceMs = PATIENCE_MS,
  isEnough?: () => boolean,
): Promise<void> {
  await waitOn(project, project.searchable(), waiting, patienceMs, isEnough);
  if (project.failure && project.index.counts.files === 0) throw project.failure.error;
}

/** The same for an answer that is of use without callers. It does not wait while many files are being bound. */
export function catchUpOnWords(project: Project, waiting: Waiting, patienceMs?: number): Promise<void> {
  return catchUp(project, waiting, patienceMs, () => (project.filesToLink ?? 0) > FEW_TO_LINK);
}

/** Whether an answer from this project may be missing something that is on disk. */
export function isBehind({ progress, failure }: Project): boolean {
  return progress !== undefined || failure !== undefined;
}

/** What the index lacks for as long as nobody mends it. */
export function faultsOf({ feed, unparsed }: Project): { detail: string; fix: string }[] {
  const faults = feed.gaps.findings();
  const [first] = unparsed;
  if (first === undefined) return faults;
  const files = unparsed.size > 1 ? `${first} and ${counted(unparsed.size - 1, 'other file')}` : first;
  const detail = `The parser timed out or crashed on ${files}, so the definitions and calls there are unknown.`;
  return [...faults, { detail, fix: 'Try again with "fovea index --force", or list such a file in .foveaignore.' }];
}

export function faultNotes(project: Project): string[] {
  return faultsOf(project).map(({ detail, fix }) => `${detail} ${fix}`);
}

/** `shown` is whatever the reply shows source of. */
export function projectNotes(project: Project, shown: readonly { path: string }[] = []): string[] {
  const { root, progress, failure, feed, index } = project;
  const notes = [...faultNotes(project), ...feed.rules.problems.slice(0, 3)];
  notes.push(...invalidTextNotes(shown.map(({ path }) => index.file(path))));
  if (project.filesToLink !== undefined) {
    const left = counted(project.filesToLink, 'file');
    notes.push(
      `Keywords and names in ${root} are complete, but callers are still being linked (${left} to go). Ask again shortly for those.`,
    );
  } else if (progress) {
    const { phase, done, total } = progress;
    const state = total ? `${phase.toLowerCase()}, ${done} of ${counted(total, 'file')}` : phase.toLowerCase();
    notes.push(`${root} is still being indexed (${state}), so this answer is partial. Ask again shortly.`);
  } else if (failure) {
    notes.push(`The index of ${root} could not be updated, and may be out of date: ${messageOf(failure.error)}`);
  } else if (index.counts.files === 0 && !feed.gaps.around('')) notes.push(`${root} has no files to index.`);
  if (feed.watcher.failure)
    notes.push(`Files cannot be watched (${feed.watcher.failure}), so each call scans for changes.`);
  return notes;
}

/** The lines of the files that one reply shows, each read once and checked against the index. */
export class Sources {
  /** Files that changed since they were indexed. Their lines are withheld. */
  readonly changed = new Set<string>();
  private readonly cache = new Map<FileId, string[] | undefined>();

  constructor(private readonly project: Project) {}

  lines(file: IndexedFile): string[] | undefined {
    if (!this.cache.has(file.id)) this.cache.set(file.id, this.split(file, this.project.currentText(file)));
    return this.cache.get(file.id);
  }

  /** For comparing, never for showing. */
  unmaskedLines(file: IndexedFile): string[] | undefined {
    return this.split(file, this.project.unmaskedText(file));
  }

  /** For the file that a reply is about. */
  requireLines(file: IndexedFile): string[] {
    const lines = this.lines(file);
    if (lines) return lines;
    throw new FoveaError(
      'unavailable',
      `${file.path} is changing faster than it can be indexed. Try again in a moment.`,
    );
  }

  private split({ path }: IndexedFile, text: string | undefined): string[] | undefined {
    if (text !== undefined) return linesOf(text);
    this.changed.add(path);
    return undefined;
  }
}

/** Builds an answer, and builds it again if a file that it read turns out to have changed. */
export async function withCurrentSources<T>(
  project: Project,
  waiting: Waiting,
  build: (sources: Sources) => Promise<T> | T,
): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    const sources = new Sources(project);
    const isFinal = (): boolean => sources.changed.size === 0 || attempt === MAX_REREADS;
    try {
      const answer = await build(sources);
      if (isFinal()) return answer;
    } catch (error) {
      if (isFinal()) throw error;
    }
    await catchUp(project, waiting, PATIENCE_MS / 4);
  }
}
