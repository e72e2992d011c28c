import { STOP_WORDS, termsOf } from '../../retrieval/tokens.js';

const CLOSING = `thanks thank thx ty cheers ta good great nice perfect cool awesome excellent lovely brilliant looks works
  worked lgtm ok okay bye goodbye night see tomorrow later today enough done lot much very really appreciate help job work
  stop call day wrap leave let lets now all here got makes sense ll m ve re pick up back merci danke gracias`;
const GO_AHEAD = `yes yeah yep yup no nope sure fine please hello hi hey go ahead on continue proceed keep going try again retry
  next sounds right option both`;
const HOUSEKEEPING = 'commit push changes please open create draft pr';
const MAX_LENGTH = 200;
/** A bare "ok" or a number agrees to what the agent offered. */
const AGREES = /\bdo (?:it|that|this|so)\b|^ok(?:ay)?\W*$|[?\d]/i;

function madeOf(words: string): (text: string) => boolean {
  const known = new Set(termsOf([words, ...STOP_WORDS].join(' ')));
  return (text) => text.length <= MAX_LENGTH && termsOf(text).every((term) => known.has(term) || /^\d\d?$/.test(term));
}

const [closes, wrapsUp] = [madeOf(CLOSING), madeOf(`${CLOSING} ${HOUSEKEEPING}`)];

/** Thanks, praise or a goodbye. */
export const isClosing = (text: string): boolean => closes(text) && !AGREES.test(text);
/** Those, or a request to commit what is done. */
export const isWrappingUp = (text: string): boolean => wrapsUp(text) && !AGREES.test(text);
/** Whether a message only keeps the conversation going, or ends it. */
export const isSmallTalk = madeOf(`${CLOSING} ${HOUSEKEEPING} ${GO_AHEAD}`);
