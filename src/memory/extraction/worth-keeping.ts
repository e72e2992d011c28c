import { sentencesIn } from '../../common/prose.js';
import type { Role } from '../../model/memory.js';
import { AGENT_SIGNALS } from './agent-signals.js';
import { type KeySentence, keySentenceFrom, keySentencesIn, SIGNALS, type Signal } from './key-sentences.js';
import { LASTING, TYPED } from './user-signals.js';

/** Few people type more than this. */
const MAX_TYPED_LENGTH = 1000;
/** Claude Code hands an approved plan to a new conversation in the user's name. */
const AGENTS_PLAN = /^Implement the following plan:/;
const PASTED = /^(?:#{1,3}|={3}) \S|^(?:low|medium|high|critical) severity$/im;
/** People run a rule and a request together. */
const CLAUSE_END =
  /(?: [-–—]|;) (?=let's|write |use |keep |don't |always |never )|, (?=we (?:always|never) )|(?: [-–—]|[;,]) (?=(?:can|could) (?:you|we) |but i think )|(?<=\w)\.{3} ?(?=\w)/i;
/** "Can you stop…?" asks nothing. */
const POLITE_ORDER =
  /^(?:\w+, )?(?:can|could|would|will) (?:you|we) (?:please )?((?:stop|quit|always|never|avoid) .+?)\?*$/i;

/** An answer to the host's question, as the transcripts' readers write it. */
const ANSWER = /^> (.{15,250}\?)\n(.{2,150}?)(?: \(Recommended\))?(?:\n\n|$(?!\n))/gm;
/** A question about how to go on, or about something that it does not name. */
const PROCEDURAL =
  /\b(?:plan|proceed|next|ready|now|first|prs?|commit (?:it|them)|should i|shall i|want me|like me|would you like|this|these|it|the (?:issue|fix|problem|changes?))\b/i;
const NO_ANSWER = /\?|^(?:what|how|why|is|are|can|let me|let's discuss|hm+|not sure|i don't know|skip|other)\b/i;

function choicesIn(text: string): KeySentence[] {
  return [...text.matchAll(ANSWER)].flatMap(([, question = '', answer = '']) =>
    PROCEDURAL.test(question) || NO_ANSWER.test(answer)
      ? []
      : { content: `${question} ${answer}`, namespace: 'decisions', kind: 'decision' },
  );
}

/** The sentences of one turn that should outlast its conversation. `more` are further signals for a person's words. */
export function worthKeeping(text: string, role: Role | undefined, more: readonly Signal[] = []): KeySentence[] {
  if (role === 'assistant' || AGENTS_PLAN.test(text)) return keySentencesIn(text, AGENT_SIGNALS);
  const sentences = sentencesIn(text);
  const isTyped = role === 'user' && sentences.join(' ').length <= MAX_TYPED_LENGTH && !PASTED.test(text);
  const signals = [...SIGNALS, ...more, ...LASTING, ...(isTyped ? TYPED : [])];
  const said = sentences
    .flatMap((sentence) => sentence.split(CLAUSE_END))
    .flatMap((clause) => keySentenceFrom(clause.replace(POLITE_ORDER, '$1'), signals) ?? []);
  const choices = choicesIn(text).filter((choice) => !said.some(({ content }) => choice.content.endsWith(content)));
  return [...said, ...choices];
}
