// Documents are in the code index already, with their words and vectors, so nothing about them is kept here.

import { posix } from 'node:path';
import { isFile, isSamePlace } from '../../code/graph/places.js';
import { Recent } from '../../common/collections.js';
import type { Chunk, ChunkId, FileId, IndexedFile, Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { linesOf } from '../../indexer/read/source-file.js';
import { mentionsIn, placesMentioned } from '../../memory/anchors/mentions.js';
import type { DocumentKind, Passage } from '../../model/history.js';
import { DOCUMENT_KINDS } from '../../model/history.js';
import { codeId } from '../../model/ids.js';
import { highest } from '../../retrieval/best.js';
import { termsOf } from '../../retrieval/tokens.js';
import type { Commits } from '../commits/commits.js';
import { statesReason } from '../commits/message.js';
import { type DocumentHead, documentKindOf, headOf, recordNumberOf } from './kinds.js';
import { type Paragraph, paragraphsOf } from './paragraphs.js';

const KEPT_FILES = 24;
const KEPT_FACTS = 200_000;
const MAX_READ_CHUNKS = 30;

/** A project's decision records, guides and other prose, and the code that they name. */
export class Documents {
  /** A file's id stands for one version of it, so none of these can be out of date. */
  private readonly kinds = new Recent<FileId, DocumentKind | undefined>(KEPT_FACTS);
  private readonly heads = new Recent<FileId, DocumentHead>(KEPT_FACTS);
  private readonly lines = new Recent<FileId, string[]>(KEPT_FILES);

  constructor(
    private readonly project: Project,
    private readonly commits: Commits,
  ) {}

  /** Undefined for a file that is no document. */
  kindOf(id: FileId): DocumentKind | undefined {
    const file = this.project.index.fileById(id);
    return file?.role === 'prose' ? this.kinds.getOrMake(id, () => documentKindOf(file)) : undefined;
  }

  /** A chunk of a document, cut at its paragraphs. */
  passagesIn(chunk: Chunk): Passage[] {
    const { file, definition } = chunk;
    const kind = this.kindOf(file.id);
    if (!kind) return [];
    const { index, root } = this.project;
    const id = codeId(root, file.path, definition);
    const common = {
      id,
      path: file.path,
      title: isFile(chunk) ? (index.outline(file)[1]?.name ?? posix.basename(file.path)) : definition.qualifiedName,
      kind,
      date: new Date(this.headOf(file).time ?? this.commits.lastChanged(file.path) ?? file.modifiedAt).toISOString(),
      status: this.statusOf(file),
    };
    const idOf = ({ startLine, endLine }: Paragraph): string =>
      isFile(chunk) ? `${file.path}:${startLine}-${endLine}` : id;
    return paragraphsOf(this.linesOf(file), chunk).map((each) => ({ ...common, ...each, drilldownID: idOf(each) }));
  }

  /** One passage from each document that surely names a definition or file. Decisions that hold come first. */
  about(place: Place, count: number, kinds: readonly DocumentKind[] = DOCUMENT_KINDS): Passage[] {
    const { index } = this.project;
    const terms = [...new Set(termsOf(nameOf(place)))];
    const held = new Map<ChunkId, number>();
    const { body } = index.postings;
    // The rarest first, since the others matter only if some document has that.
    for (const term of terms.sort((a, b) => body.weightOf(b) - body.weightOf(a))) {
      body.forEachHolder(term, (id) => {
        const kind = this.kindOf(index.fileIdOf(id));
        if (kind && kinds.includes(kind)) held.set(id, (held.get(id) ?? 0) + 1);
      });
      if (held.size === 0) break;
    }
    const holders = [...held].flatMap(([id, found]) => (found === terms.length ? id : []));
    const rankOf = (id: ChunkId): number => -DOCUMENT_KINDS.indexOf(this.kindOf(index.fileIdOf(id)) ?? 'manual');
    const passages = highest(holders, MAX_READ_CHUNKS, rankOf)
      .flatMap((id) => index.chunk(id) ?? [])
      .filter(({ file }) => file.id !== place.file.id)
      .flatMap((chunk) => this.passagesIn(chunk))
      .filter(({ text }) => namesPlace(this.project, text, place))
      .sort(byAuthority);
    return passages.filter(({ path }, at) => passages.findIndex((other) => other.path === path) === at).slice(0, count);
  }

  /** Why a document does not hold, by its own word or by that of a later record in its folder. */
  statusOf(file: IndexedFile): string | undefined {
    if (this.kindOf(file.id) !== 'decision') return undefined;
    const { status } = this.headOf(file);
    const number = recordNumberOf(file.path);
    if (status || number === undefined) return status;
    const { index } = this.project;
    const claimants = new Set<FileId>();
    for (const term of termsOf('supersedes supercedes replaces')) {
      index.postings.body.forEachHolder(term, (id) => claimants.add(index.fileIdOf(id)));
    }
    const successor = [...claimants]
      .flatMap((id) => (id !== file.id && this.kindOf(id) === 'decision' && index.fileById(id)) || [])
      .filter(({ path }) => posix.dirname(path) === posix.dirname(file.path))
      .find((other) => !this.headOf(other).status && this.headOf(other).supersedes.includes(number));
    return successor && `superseded by ${posix.basename(successor.path)}`;
  }

  private headOf(file: IndexedFile): DocumentHead {
    return this.heads.getOrMake(file.id, () => headOf(this.linesOf(file)));
  }

  private linesOf(file: IndexedFile): string[] {
    return this.lines.getOrMake(file.id, () => linesOf(this.project.currentText(file) ?? ''));
  }
}

export function nameOf(place: Place): string {
  return isFile(place) ? posix.basename(place.file.path) : place.definition.name;
}

/** Whether a text names this definition or file, in a way that can mean no other. */
export function namesPlace(project: Project, text: string, place: Place): boolean {
  const name = nameOf(place);
  const means = (mention: string): boolean =>
    mention.includes(name) && placesMentioned(project, mention).some((each) => isSamePlace(each, place));
  return text.includes(name) && mentionsIn(text).some(means);
}

function byAuthority(a: Passage, b: Passage): number {
  return (
    Number(a.status !== undefined) - Number(b.status !== undefined) ||
    DOCUMENT_KINDS.indexOf(a.kind) - DOCUMENT_KINDS.indexOf(b.kind) ||
    Number(statesReason(b.text)) - Number(statesReason(a.text))
  );
}
