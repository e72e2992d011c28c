import type { MemoryLookup } from '../memory/core/roles.js';
import { type MemoryFacts, statusAt } from '../model/memory.js';

/** A rule in the user's own words is the only suggestion that a hook may show before someone has confirmed it. */
export function isUnconfirmedRule(facts: MemoryFacts, now: number): boolean {
  return facts.role === 'user' && facts.namespace === 'patterns' && statusAt(facts, now) === 'pending';
}

export function unconfirmedRules(context: MemoryLookup): MemoryFacts[] {
  return context.index.filter((facts) => isUnconfirmedRule(facts, context.now) && context.sees(facts));
}
