import type { ChangeKind } from '../../code/graph/differences.js';
import { moduleOf } from '../../code/graph/places.js';
import { idSuffix, refOf } from '../../code/lookup/refs.js';
import { FoveaError } from '../../common/errors.js';
import { counted } from '../../common/text.js';
import type { History } from '../../history/history.js';
import { messageText } from '../../history/search/finding.js';
import type { Ref } from '../../model/code.js';
import type { Commit } from '../../model/history.js';
import { localDate } from '../../model/times.js';
import type { ZoomLevel } from '../../model/zoom.js';
import { type Budget, largestFitting } from '../budget.js';
import { indented } from '../memory/memory-text.js';

const MAX_LISTED = 200;

export interface CommitView {
  type: 'commit';
  root: string;
  target: Commit;
  /** The message. */
  content: string;
  /** Where each is today. One that is gone has no ID and no lines. */
  definitions: (Pick<Ref, 'qualifiedName' | 'kind' | 'path'> & Partial<Ref> & { change: ChangeKind })[];
  /** By today's names. */
  files: { path: string; drilldownID?: string }[];
  fileCount: number;
  notes: string[];
}

export async function viewCommit(history: History, hash: string, level: ZoomLevel): Promise<CommitView> {
  const { commits, project } = history;
  const { root, index } = project;
  const target = commits.get(hash);
  if (!target) {
    const bound = history.limitNote ?? 'A rebase or an amendment gives a commit a new ID.';
    throw new FoveaError(
      'not_found',
      `No commit ${hash.slice(0, 12)} is on the branch that is checked out in ${root}. ${bound}`,
    );
  }
  const changed = level === 'macro' ? [] : await commits.definitionsOf(target);
  const files = level === 'macro' ? [] : commits.filesOf(target);
  return {
    type: 'commit',
    root,
    target,
    content: messageText(target),
    definitions: changed.slice(0, MAX_LISTED).map(({ qualifiedName, kind, path, change, place }) => ({
      qualifiedName,
      kind,
      path,
      ...(place && refOf(root, place)),
      change,
    })),
    files: files.slice(0, MAX_LISTED).map(({ path, currentPath }) => {
      const file = index.file(currentPath ?? '');
      return {
        path: currentPath ?? path,
        drilldownID: file?.skipReason === null ? refOf(root, moduleOf(index, file)).drilldownID : undefined,
      };
    }),
    fileCount: files.length,
    notes: [],
  };
}

export function renderCommitView(
  { root, target, content, definitions, files, fileCount }: CommitView,
  budget: Budget,
): string {
  const { commit, author, date, revertedBy } = target;
  const list = (title: string, lines: string[], total: number, shown: number): string | false =>
    total > 0 &&
    [
      `${title} (${total}):`,
      ...lines.slice(0, shown),
      ...(total > shown ? [`… and ${counted(total - shown, 'other')}`] : []),
    ].join('\n  ');
  const definitionLines = definitions.map(
    (each) =>
      `${each.change} ${each.qualifiedName} ${each.path}${each.startLine ? `:${each.startLine}` : each.change === 'deleted' ? '' : ' (since moved or removed)'}${idSuffix(each)}`,
  );
  const render = (shown: number): string =>
    [
      `Commit ${commit} by ${author} on ${localDate(Date.parse(date))} in ${root}`,
      revertedBy && `It was reverted by ${revertedBy}.`,
      indented(content),
      list('Definitions that it changed', definitionLines, definitions.length, shown),
      list(
        'Files',
        files.map((file) => file.path + idSuffix(file)),
        fileCount,
        shown,
      ),
    ]
      .filter(Boolean)
      .join('\n');
  return render(largestFitting(1, 40, budget, render));
}
