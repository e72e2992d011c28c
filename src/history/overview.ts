// What a repository has on record, for someone who starts work in it.
import { posix } from 'node:path';
import { compareText } from '../common/collections.js';
import { clip } from '../common/text.js';
import type { CommitLink, DocumentKind } from '../model/history.js';
import { linkTo } from './about-code.js';
import type { History } from './history.js';

const LOOKED_AT = 200;
const TITLE_LENGTH = 100;

export interface HistoryOverview {
  commitCount: number;
  /** Decision records and guides. */
  documentCount: number;
  /** Guides, then the decisions that hold, the highest numbers first. */
  documents: { path: string; title: string; kind: DocumentKind }[];
  /** The newest that give a reason. */
  commits: CommitLink[];
}

export function overviewOf({ project: { index }, documents, commits }: History, count: number): HistoryOverview {
  const { log } = commits;
  const files = index.files();
  const ofKind = (kind: DocumentKind): typeof files =>
    files
      .filter(({ id }) => documents.kindOf(id) === kind)
      .sort((a, b) => a.path.split('/').length - b.path.split('/').length || compareText(b.path, a.path));
  const [guides, decisions] = [ofKind('guide'), ofKind('decision')];
  const holding = decisions.slice(0, 4 * count).filter((file) => !documents.statusOf(file));
  const shown = [...guides.slice(0, Math.max(count - holding.length, Math.floor(count / 2))), ...holding].slice(
    0,
    count,
  );
  const reasoned = log.branch
    .slice(0, LOOKED_AT)
    .filter((number) => log.kindOf(number) === 'reasoned' && !log.isReverted(number) && commits.isVisible(number));
  return {
    commitCount: log.branch.length,
    documentCount: guides.length + decisions.length,
    documents: shown.map((file) => ({
      path: file.path,
      title: clip(index.outline(file)[1]?.name ?? posix.basename(file.path), TITLE_LENGTH),
      kind: documents.kindOf(file.id) as DocumentKind,
    })),
    commits: [...reasoned.slice(0, count)].map((number) => ({ ...linkTo(log.read(number)), reason: undefined })),
  };
}
