import type { Access, Confidence, EdgeKind, FileEdge, UnresolvedCall } from '../../model/code.js';

/** The outcome of binding one file. */
export interface BoundFile {
  edges: FileEdge[];
  unresolved: UnresolvedCall[];
  /** Every dependency key that the answer relied on, also those of look-ups that found nothing. */
  reads: number[];
}

/** Most edges repeat a few targets, so each distinct one is stored once and the sites refer to it by position. */
interface Packed {
  targets: [kind: EdgeKind, confidence: Confidence, toPath: string, toKey: string, name: string, access?: Access][];
  sites: [target: number, from: number, line: number][];
  unresolved: [from: number, line: number, name: string][];
  reads: number[];
}

export function packBound({ edges, unresolved, reads }: BoundFile): string {
  const packed: Packed = { targets: [], sites: [], unresolved: unresolved.map((c) => [c.from, c.line, c.name]), reads };
  const positions = new Map<string, number>();
  for (const { kind, confidence, toPath, toKey, name, from, line, access } of edges) {
    const identity = `${kind} ${confidence} ${access} ${name} ${toKey} ${toPath}`;
    const target: Packed['targets'][number] = [kind, confidence, toPath, toKey, name];
    if (access) target.push(access);
    const position = positions.get(identity) ?? packed.targets.push(target) - 1;
    positions.set(identity, position);
    packed.sites.push([position, from, line]);
  }
  return JSON.stringify(packed);
}

export function unpackBound(text: string): BoundFile {
  const { targets, sites, unresolved, reads }: Packed = JSON.parse(text);
  const edges = sites.map(([position, from, line]) => {
    const [kind, confidence, toPath, toKey, name, access] = targets[position] as Packed['targets'][number];
    return { kind, from, toPath, toKey, line, name, confidence, ...(access && { access }) };
  });
  return { edges, unresolved: unresolved.map(([from, line, name]) => ({ from, line, name })), reads };
}
