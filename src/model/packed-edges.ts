import type { Access, Confidence, EdgeKind, FileEdge, UnresolvedCall } from './code.js';

/** A file's edges as they are stored. Most repeat a few targets, so the sites refer to each distinct one by position. */
export interface PackedEdges {
  targets: [kind: EdgeKind, confidence: Confidence, toPath: string, toKey: string, name: string, access?: Access][];
  sites: [target: number, from: number, line: number][];
  unresolved: [from: number, line: number, name: string][];
}

export function packEdges(edges: readonly FileEdge[], unresolved: readonly UnresolvedCall[]): PackedEdges {
  const packed: PackedEdges = { targets: [], sites: [], unresolved: unresolved.map((c) => [c.from, c.line, c.name]) };
  const positions = new Map<string, number>();
  for (const { kind, confidence, toPath, toKey, name, from, line, access } of edges) {
    const identity = `${kind} ${confidence} ${access} ${name} ${toKey} ${toPath}`;
    let position = positions.get(identity);
    if (position === undefined) {
      position = packed.targets.length;
      packed.targets.push(
        access ? [kind, confidence, toPath, toKey, name, access] : [kind, confidence, toPath, toKey, name],
      );
      positions.set(identity, position);
    }
    packed.sites.push([position, from, line]);
  }
  return packed;
}
