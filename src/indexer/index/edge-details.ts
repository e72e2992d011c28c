// A site's name, kind, confidence and access as one short text, since a huge project has millions of distinct ones.
import { type Access, CONFIDENCES, type Confidence, type EdgeKind } from '../../model/code.js';

const KINDS: EdgeKind[] = ['call', 'reference', 'import', 'extends', 'implements'];
const ACCESSES: Access[] = ['read', 'write'];

const digitOf = <Value>(values: readonly Value[], value: Value | undefined): number =>
  values.indexOf(value as Value) + 1;

export function detailsText(name: string, kind?: EdgeKind, confidence?: Confidence, access?: Access): string {
  return `${digitOf(KINDS, kind)}${digitOf(CONFIDENCES, confidence)}${digitOf(ACCESSES, access)}${name}`;
}

export function detailsIn(text: string): object {
  const at = (position: number): number => Number(text[position]) - 1;
  const [name, kind, confidence, access] = [text.slice(3), KINDS[at(0)], CONFIDENCES[at(1)], ACCESSES[at(2)]];
  return access ? { kind, name, confidence, access } : { kind, name, confidence };
}
