import { pacer } from '../common/async.js';
import type { Definition } from '../common/code.js';
import { compareText } from '../common/collections.js';
import type { CodeIndex, IndexedFile } from '../search/code-index.js';
import type { FileRole } from '../search/file-roles.js';
import type { CodeGraph } from './code-graph.js';

const DAMPING = 0.6;
const ROUNDS = 12;
/** Tests and examples show what the public interface is, but there can be far more of them than of anything else. */
const VOICE: Record<FileRole, number> = { source: 1, example: 0.3, test: 0.3, generated: 0.1, prose: 0, data: 0 };
/** A type is named in every signature that passes it along, which says less than a call or a subclass does. */
const REFERENCE_WEIGHT = 0.4;
const OWN_FILE_WEIGHT = 0.15;

interface Link {
  file: number;
  definition: Definition;
  /** The part of its source file's attention that goes this way. */
  share: number;
}

export interface Centrality {
  files: Map<IndexedFile, number>;
  /** What flows into each definition from the files that use it. */
  definitions: Map<Definition, number>;
}

const known = new WeakMap<CodeGraph, { revision: number; centrality: Promise<Centrality> }>();

/** PageRank over files, along exact and likely edges. An average source file has a rank of about 1. */
export function centralityOf(index: CodeIndex, graph: CodeGraph): Promise<Centrality> {
  let entry = known.get(graph);
  if (entry?.revision !== graph.revision) {
    entry = { revision: graph.revision, centrality: rank(index, graph) };
    known.set(graph, entry);
  }
  return entry.centrality;
}

function linksFrom(graph: CodeGraph, file: IndexedFile, positions: Map<IndexedFile, number>): Link[] {
  const links = new Map<Definition, Link>();
  for (const edge of graph.edgesFromFile(file.path)) {
    const target = edge.confidence !== 'guess' && graph.targetOf(edge);
    const position = target ? positions.get(target.file) : undefined;
    if (!target || position === undefined || target.definition === edge.from.definition) continue;
    const link = links.get(target.definition) ?? { file: position, definition: target.definition, share: 0 };
    link.share += edge.kind === 'reference' || edge.kind === 'import' ? REFERENCE_WEIGHT : 1;
    links.set(target.definition, link);
  }
  // The tenth use in one file says little that the first did not.
  const own = positions.get(file);
  let total = 1;
  for (const link of links.values()) {
    link.share = Math.sqrt(link.share) * (link.file === own ? OWN_FILE_WEIGHT : 1);
    total += link.share;
  }
  for (const link of links.values()) link.share /= total;
  return [...links.values()];
}

async function rank(index: CodeIndex, graph: CodeGraph): Promise<Centrality> {
  const pace = pacer();
  // A fixed order of adding up gives the same ranks however the files were indexed.
  const files = [...index.files.values()].filter(({ skipReason, role }) => !skipReason && VOICE[role] > 0);
  files.sort((a, b) => compareText(a.path, b.path));
  const positions = new Map(files.map((file, position) => [file, position]));
  const links: Link[][] = [];
  for (const file of files) {
    links.push(linksFrom(graph, file, positions));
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
  const definitions = new Map<Definition, number>();
  await spread(({ definition }, amount) => definitions.set(definition, (definitions.get(definition) ?? 0) + amount));
  return { files: new Map(files.map((file, at) => [file, ranks[at] as number])), definitions };
}
