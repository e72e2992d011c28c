import { pacer } from '../../common/async.js';
import { compareText } from '../../common/collections.js';
import type { CodeIndex, DefinitionId, FileId, IndexedFile } from '../../indexer/index/code-index.js';
import { isFieldKey } from '../../model/definition-keys.js';
import type { FileRole } from '../../model/file-roles.js';
import { isSamePlace } from './places.js';

const DAMPING = 0.6;
const ROUNDS = 12;
/** Tests and examples show what the public interface is, but there can be far more of them than of anything else. */
const VOICE: Record<FileRole, number> = { source: 1, example: 0.3, test: 0.3, generated: 0.1, prose: 0, data: 0 };
/** A type is named in every signature that passes it along, which says less than a call or a subclass does. */
const REFERENCE_WEIGHT = 0.4;
const OWN_FILE_WEIGHT = 0.15;

interface Link {
  file: number;
  definition: DefinitionId;
  /** The part of its source file's attention that goes this way. */
  share: number;
}

export interface Centrality {
  files: Map<FileId, number>;
  /** What flows into each definition from the files that use it. */
  definitions: Map<DefinitionId, number>;
}

const known = new WeakMap<CodeIndex, { revision: number; centrality: Promise<Centrality> }>();

/** PageRank over files, along exact and likely edges. An average source file has a rank of about 1. */
export function centralityOf(index: CodeIndex): Promise<Centrality> {
  let entry = known.get(index);
  if (entry?.revision !== index.edges.revision) {
    entry = { revision: index.edges.revision, centrality: rank(index) };
    known.set(index, entry);
  }
  return entry.centrality;
}

function linksFrom(index: CodeIndex, file: IndexedFile, positions: Map<FileId, number>): Link[] {
  const links = new Map<DefinitionId, Link>();
  for (const edge of index.edges.fromFile(file.path)) {
    const target = edge.confidence !== 'guess' && !isFieldKey(edge.toKey) && index.edges.targetOf(edge);
    const position = target ? positions.get(target.file.id) : undefined;
    if (!target || position === undefined || isSamePlace(target, edge.from)) continue;
    const link = links.get(target.definition.id) ?? { file: position, definition: target.definition.id, share: 0 };
    link.share += edge.kind === 'reference' || edge.kind === 'import' ? REFERENCE_WEIGHT : 1;
    links.set(target.definition.id, link);
  }
  // The tenth use in one file says little that the first did not.
  const own = positions.get(file.id);
  let total = 1;
  for (const link of links.values()) {
    link.share = Math.sqrt(link.share) * (link.file === own ? OWN_FILE_WEIGHT : 1);
    total += link.share;
  }
  for (const link of links.values()) link.share /= total;
  return [...links.values()];
}

async function rank(index: CodeIndex): Promise<Centrality> {
  const pace = pacer();
  // A fixed order of adding up gives the same ranks however the files were indexed.
  const files = index.files().filter(({ skipReason, role }) => !skipReason && VOICE[role] > 0);
  files.sort((a, b) => compareText(a.path, b.path));
  const positions = new Map(files.map((file, position) => [file.id, position]));
  const links: Link[][] = [];
  for (const file of files) {
    links.push(linksFrom(index, file, positions));
    await pace();
  }
  const base = Float64Array.from(files, ({ role }, at) => (VOICE[role] * Math.log2(2 + (links[at]?.length ?? 0))) / 4);
  let ranks = base;
  const spread = async (receive: (link: Link, amount: number, from: number) => void): Promise<void> => {
    for (const [from, outgoing] of links.entries()) {
      for (const link of outgoing) receive(link, link.share * (ranks[from] as number), from);
      if (from % 256 === 0) await pace();
    }
  };
  for (let round = 0; round < ROUNDS; round++) {
    const next = base.slice();
    await spread(({ file }, amount, from) => {
      if (file !== from) next[file] = (next[file] as number) + DAMPING * amount;
    });
    ranks = next;
  }
  const definitions = new Map<DefinitionId, number>();
  await spread(({ definition }, amount) => definitions.set(definition, (definitions.get(definition) ?? 0) + amount));
  return { files: new Map(files.map((file, at) => [file.id, ranks[at] as number])), definitions };
}
