import type { Namespace } from '../common/memory.js';

export type Intent = 'troubleshoot' | 'comparison' | 'howto' | 'location' | 'explanation' | 'general';

/** The first that matches wins: "how do I fix this error" is troubleshooting. */
const CUES: readonly [Intent, RegExp][] = [
  [
    'troubleshoot',
    /(?:error|exception)s?\b|\b(?:fix(?:es|ed|ing)?|bugs?|debug(?:ging)?|fail(?:s|ed|ing|ures?)?|crash(?:es|ed|ing)?|broken?)\b|(?:\bnot|n['’]t) work/i,
  ],
  ['comparison', /\b(?:vs|versus|compar(?:e|ed|ing|ison)|differences? between|better|trade-?offs?|pros and cons)\b/i],
  ['howto', /\bhow (?:to|(?:do|can|should|would) (?:i|we|you|one))\b|\b(?:implement(?:ing)?|steps to|best way to)\b/i],
  ['location', /\b(?:where|which file|locate)\b/i],
  ['explanation', /\b(?:what(?: is| are| does|['’]s)|why|explain|describe|how does)\b/i],
];

export const FAVOURED: Readonly<Record<Intent, readonly Namespace[]>> = {
  troubleshoot: ['blockers', 'learnings', 'tech-debt'],
  comparison: ['decisions', 'patterns'],
  howto: ['patterns', 'learnings'],
  location: ['decisions', 'context'],
  explanation: ['decisions', 'context'],
  general: [],
};

export function intentOf(query: string): Intent {
  return CUES.find(([, cue]) => cue.test(query))?.[0] ?? 'general';
}
