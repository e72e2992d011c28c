import { sentencesIn } from '../../common/prose.js';
import { oneLine } from '../../common/text.js';

const MAX_ITEMS = 5;
const LEFT = [
  'still (?:open|to do|to be done|pending|missing|failing|needed|outstanding)',
  "(?:what's |what is )?(?:left|remaining)(?: to do| work| tasks?| items?| steps?| issues?)?",
  'what remains|outstanding(?: items?)?|open (?:items?|questions?|points?)',
  'next steps?|up next|not (?:yet )?done(?: yet)?|to-?dos?|follow-?ups?',
].join('|');
const HEADING = new RegExp(`^(?:#+ )?(?:${LEFT})(?::|$)`, 'i');
const ITEM = /^(?:[-*•+]|\d+[.)]) (?:\[ \] )?(?!\[x\])/i;
const UNFINISHED =
  /\bstill (?:open|needs?|have to|has to|to (?:do|be)|pending|missing|fail(?:s|ing)?|outstanding)\b|\b(?:haven't|have not|hasn't|has not|not) (?:\S+ ){0,8}yet\b|\b(?:remains?|left) to (?:do|be)\b|\bdid(?:n't| not) get to\b|\b(?:what's|what is) left\b|\bwhat remains\b|\bnext step is\b/i;
const OFFER =
  /^(?:(?:do you )?want me to|would you like me to|shall i|should i) (?!.*\b(?:commit|push|proceed|continue|th(?:at|is|ese|ose)|it)\b).{15,}\?$/i;

/** What stands after a heading such as "Next steps", on its line or in the list under it. */
function listedIn(text: string): string[] {
  const lines = text
    .split('\n')
    .map((line) => oneLine(line.replaceAll('**', '')))
    .filter(Boolean);
  const at = lines.findLastIndex((line) => HEADING.test(line));
  if (at < 0) return [];
  const [heading = '', ...below] = lines.slice(at);
  const rest = heading.replace(HEADING, '').trim();
  const end = below.findIndex((line) => !ITEM.test(line));
  return rest ? [rest] : below.slice(0, end < 0 ? undefined : end).map((line) => line.replace(ITEM, ''));
}

/** What an agent's answer says is left to do, or offers to do. */
export function openItemsIn(text: string): string[] {
  const listed = listedIn(text);
  if (listed.length > 0) return listed.slice(0, MAX_ITEMS);
  const said = sentencesIn(text).filter((sentence) => [HEADING, UNFINISHED, OFFER].some((sign) => sign.test(sentence)));
  return said.filter((sentence) => !sentence.endsWith(':')).slice(-MAX_ITEMS);
}
