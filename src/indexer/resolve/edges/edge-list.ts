import type { Access, Confidence, EdgeKind, FileEdge, UnresolvedCall } from '../../../model/code.js';
import type { Site } from '../../parse/links.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import type { MaybeValue } from '../symbols/values.js';

/** How many of a line's edges a new one is compared with, so that a very long line stays cheap. */
const MAX_LOOK_BACK = 40;

export function confidenceIn(value: MaybeValue): Confidence {
  return value?.doubt ? 'likely' : 'exact';
}

/** Whether a symbol stands for a value that is read and written, and not for code. */
export function isStorage({ file, symbol }: CodeEntity): boolean {
  if (symbol.field !== undefined || symbol.getter || symbol.accessor) return true;
  return /^(?:variable|constant) /.test(file.definitionKeys[symbol.definition ?? 0] ?? '');
}

function accessOf(kind: EdgeKind, site: Site, target: CodeEntity): Access | undefined {
  const isAccess = kind === 'reference' ? isStorage(target) || !!site[5] : kind === 'call' && target.symbol.accessor;
  return isAccess ? (site[5] ? 'write' : 'read') : undefined;
}

/** The edges that leave one file. */
export class EdgeList {
  readonly edges: FileEdge[] = [];
  readonly unresolved: UnresolvedCall[] = [];
  /** The files that something is bound to with confidence. */
  readonly reached = new Set<FileSymbols>();

  /** Adds an edge, unless its target is not a definition or its line has the same one already. */
  add(kind: EdgeKind, site: Site, target: CodeEntity, confidence: Confidence): void {
    const [, , from, line, name] = site;
    const { file, symbol } = target;
    const position = symbol.definition ?? (kind === 'reference' || kind === 'implements' ? symbol.field : undefined);
    const toKey = position === undefined ? undefined : file.definitionKeys[position];
    if (toKey === undefined) return;
    const access = accessOf(kind, site, target);
    for (let back = 1; back <= MAX_LOOK_BACK; back++) {
      const edge = this.edges.at(-back);
      if (edge?.line !== line) break;
      const hasSameEnds = edge.toKey === toKey && edge.toPath === file.path && edge.from === from;
      if (hasSameEnds && edge.kind === kind && edge.name === name && edge.access === access) return;
    }
    if (confidence !== 'guess') this.reached.add(file);
    this.edges.push({ kind, from, toPath: file.path, toKey, line, name, confidence, ...(access && { access }) });
  }

  leaveUnresolved([, , from, line, name]: Site): void {
    this.unresolved.push({ from, line, name });
  }
}
