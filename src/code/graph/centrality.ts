import { pacer } from '../../common/async.js';
import { compareText } from '../../common/collections.js';
import type { CodeIndex, FileId, IndexedFile } from '../../indexer/index/code-index.js';
import { isFieldKey } from '../../model/definition-keys.js';
import type { FileRole } from '../../model/file-roles.js';

const DAMPING = 0.6;
const ROUNDS = 12;
/** Tests and examples show what the public interface is, but there can be far more of them than of anything else. */
const VOICE: Record<FileRole, number> = { source: 1, example: 0.3, test: 0.3, generated: 0.1, prose: 0, data: 0 };
/** A type is named in every signature that passes it along, which says less than a call or a subclass does. */
const REFERENCE_WEIGHT = 0.4;
const OWN_FILE_WEIGHT = 0.15;
/** In a project with more, only an even sample of the files is heard. */
const MAX_EDGES = 1_000_000;

interface Link {
  file: number;
  key: string;
  /** The part of its source file's attention that goes this way. */
  share: number;
}

export interface Centrality {
  files: Map<FileId, number>;
  /** By file and key, what flows into each definition from the files that use it. */
  definitions: Map<FileId, Map<string, number>>;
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

/** Targets go by their keys, so that no other file is read. */
function linksFrom(index: CodeIndex, file: IndexedFile, positions: Map<string, number>): Link[] {
  const links = new Map<string, Link>();
  const own = positions.get(file.path);
  for (const { kind, confidence, from, toPath, toKey } of index.edges.fromFile(file.path)) {
    const position = confidence !== 'guess' && !isFieldKey(toKey) ? positions.get(toPath) : undefined;
    if (position === undefined || (position === own && toKey === from.definition.key)) continue;
    const link = links.get(`${position} ${toKey}`) ?? { file: position, key: toKey, share: 0 };
    link.share += kind === 'reference' || kind === 'import' ? REFERENCE_WEIGHT : 1;
    links.set(`${position} ${toKey}`, link);
  }
  // The tenth use in one file says little that the first did not.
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
  const positions = new Map(files.map((file, position) => [file.path, position]));
  const links: Link[][] = [];
  const step = Math.ceil(index.edges.size / MAX_EDGES) || 1;
  for (const [at, file] of files.entries()) {
    links.push(at % step === 0 ? linksFrom(index, file, positions) : []);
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
  const definitions: Centrality['definitions'] = new Map();
  await spread(({ file, key }, amount) => {
    const { id } = files[file] as IndexedFile;
    const byKey = definitions.get(id) ?? new Map<string, number>();
    definitions.set(id, byKey.set(key, (byKey.get(key) ?? 0) + amount));
  });
  return { files: new Map(files.map((file, at) => [file.id, ranks[at] as number])), definitions };
}
