import { createHash } from 'node:crypto';
import type { Definition } from './code.js';

type Named = Pick<Definition, 'kind' | 'qualifiedName' | 'signature'>;

/** The key of a definition that has its name and kind to itself. */
export function plainKey({ kind, qualifiedName }: Named): string {
  return `${kind} ${qualifiedName}`;
}

export const isFieldKey = (key: string): boolean => key.startsWith('field ');

/** The key of one overload. A signature, unlike a position, does not pass to a neighbour when one is deleted. */
export function overloadKey(definition: Named): string {
  const digest = createHash('sha256').update(definition.signature.replace(/\s+/g, '')).digest('base64url');
  return `${plainKey(definition)} #${digest.slice(0, 8)}`;
}

/** Gives each definition of one file its key. Drilldown IDs are hashed from keys, so the format is fixed. */
export function assignKeys(definitions: Definition[]): void {
  const namesakes = new Map<string, number>();
  for (const definition of definitions) {
    definition.key = plainKey(definition);
    namesakes.set(definition.key, (namesakes.get(definition.key) ?? 0) + 1);
  }
  const twins = new Map<string, number>();
  for (const definition of definitions) {
    if (namesakes.get(definition.key) === 1) continue;
    const key = overloadKey(definition);
    const earlier = twins.get(key) ?? 0;
    twins.set(key, earlier + 1);
    definition.key = earlier === 0 ? key : `${key} ${earlier + 1}`;
  }
}
