import { idSuffix, isFileRef, locationOf } from '../../code/lookup/refs.js';
import type { TraceDirection, TraceEdge } from '../../code/trace/result.js';
import { pushTo } from '../../common/collections.js';
import { someOf } from '../../common/text.js';
import type { Ref } from '../../model/code.js';

const MAX_LINES_LISTED = 8;

export interface TreeOptions {
  direction: TraceDirection;
  /** Needs no heading above its own edges. */
  target: Ref | null;
  withText: boolean;
}

const identityOf = ({ path, startLine, qualifiedName }: Ref): string => `${startLine} ${qualifiedName} ${path}`;
const farOf = (edge: TraceEdge): Ref => edge[edge.reaches];
const nearOf = (edge: TraceEdge): Ref => (edge.reaches === 'from' ? edge.to : edge.from);

/** A definition in few words. */
export function nameOf(ref: Ref): string {
  return isFileRef(ref) ? ref.path : `${ref.qualifiedName} ${locationOf(ref)}`;
}

function relationOf({ kind, reaches, access }: TraceEdge, direction: TraceDirection): string | undefined {
  if (access) return `${access}s`;
  if (kind === 'call') return undefined;
  if (kind === 'import') return direction === 'impact' ? 'imports' : undefined;
  if (kind === 'implements' && reaches === 'to') return 'may dispatch to the above';
  return kind === 'reference' ? 'refers' : kind;
}

/** One line for the edges between two definitions. A user is shown where it does so, anything else where it is. */
function lineFor(edges: readonly TraceEdge[], { direction, withText }: TreeOptions): string {
  const first = edges[0] as TraceEdge;
  const far = farOf(first);
  const lines = someOf([...new Set(edges.map(({ line }) => String(line)))], MAX_LINES_LISTED).replaceAll(', ', ',');
  const isUser = first.reaches === 'from';
  const where = isUser ? `${isFileRef(far) ? '' : `${far.qualifiedName} `}${far.path}:${lines}` : nameOf(far);
  const remarks = [
    relationOf(first, direction),
    !isUser && first.kind !== 'implements' && `line ${lines}`,
    first.confidence !== 'exact' && first.confidence,
  ].filter(Boolean);
  const text = withText && first.text ? `  | ${first.text}` : '';
  return `${where}${idSuffix(far)}${remarks.length > 0 ? ` (${remarks.join(', ')})` : ''}${text}`;
}

/** The other calls that one caller makes, where they are written differently. */
function furtherCalls([first, ...rest]: readonly TraceEdge[]): string[] {
  const seen = new Set([first?.text]);
  const different = rest.filter(({ kind, text }) => kind === 'call' && text && !seen.has(text) && seen.add(text));
  return different.map(({ line, text }) => `line ${line}  | ${text}`);
}

/** A page of edges as an indented tree. A branch whose stem is on another page gets a heading instead. */
export function treeOf(edges: readonly TraceEdge[], options: TreeOptions): string[] {
  const branches = new Map<string, Map<string, TraceEdge[]>>();
  const stems = new Map<string, TraceEdge>();
  for (const edge of edges) {
    const [near, far] = [identityOf(nearOf(edge)), identityOf(farOf(edge))];
    const branch = branches.get(near) ?? new Map<string, TraceEdge[]>();
    branches.set(near, branch);
    pushTo(branch, `${edge.kind} ${edge.access} ${edge.confidence} ${far}`, edge);
    if (!stems.has(far)) stems.set(far, edge);
  }
  const lines: string[] = [];
  const draw = (near: string, level: number): void => {
    const branch = branches.get(near);
    branches.delete(near);
    for (const group of branch?.values() ?? []) {
      const first = group[0] as TraceEdge;
      const far = identityOf(farOf(first));
      lines.push(`${'  '.repeat(level)}${lineFor(group, options)}`);
      if (options.withText) lines.push(...furtherCalls(group).map((line) => `${'  '.repeat(level + 1)}${line}`));
      if (stems.get(far) === first && !isStart(far, first)) draw(far, level + 1);
    }
  };
  // One start may use another, which still keeps a branch of its own.
  const isStart = (identity: string, { kind, depth }: TraceEdge): boolean => {
    const [group] = branches.get(identity)?.values() ?? [];
    return kind !== 'implements' && group?.[0] !== undefined && group[0].depth <= depth;
  };
  const isNested = (near: string): boolean => {
    const stem = stems.get(near);
    return stem !== undefined && !isStart(near, stem);
  };
  const target = options.target && identityOf(options.target);
  if (target) draw(target, 1);
  for (const mayBeNested of [false, true]) {
    for (const edge of edges) {
      const near = identityOf(nearOf(edge));
      if (!branches.has(near) || (!mayBeNested && isNested(near))) continue;
      lines.push(`${edge.depth > 1 ? `Depth ${edge.depth}, through ` : ''}${nameOf(nearOf(edge))}:`);
      draw(near, 1);
    }
  }
  return lines;
}

/** A path, one hop a line. */
export function chainOf(edges: readonly TraceEdge[], withText: boolean): string[] {
  return edges.map((edge) => {
    const { kind, from, line, confidence, text } = edge;
    const verb = { call: 'calls', implements: 'is implemented by' }[kind as string] ?? 'refers to';
    const remarks = [kind !== 'implements' && `at ${from.path}:${line}`, confidence !== 'exact' && confidence];
    const aside = remarks.some(Boolean) ? ` (${remarks.filter(Boolean).join(', ')})` : '';
    const quoted = withText && text && kind !== 'implements' ? `  | ${text}` : '';
    return `  ${nearOf(edge).qualifiedName} ${verb} ${nameOf(farOf(edge))}${idSuffix(farOf(edge))}${aside}${quoted}`;
  });
}
