import type { Role } from '../../model/memory.js';
import { openItemsIn } from './open-items.js';
import { isClosing, isSmallTalk, isWrappingUp } from './small-talk.js';

/** How a conversation ended. Each part is empty if it has none. */
export interface Ending {
  /** The last one that says what it is about. */
  request: string;
  /** The agent's last word on the work since then. */
  answer: string;
  /** What the agent said was left to do. */
  open: string;
}

interface Exchange {
  said: string;
  /** The last of the agent's turns. Those before it are narration. */
  answer: string;
}

/** An answer to the host's question begins by quoting it. */
const isRequest = ({ said }: Exchange): boolean => !isSmallTalk(said) && !/^> .*\?\n/.test(said);

export function endingOf(turns: readonly { role?: Role; content: string }[]): Ending {
  const exchanges: Exchange[] = [{ said: '', answer: '' }];
  for (const { role, content } of turns) {
    if (role === 'user') exchanges.push({ said: content, answer: '' });
    else if (role === 'assistant') (exchanges.at(-1) as Exchange).answer = content;
  }
  const [asked, worked] = [
    exchanges.findLast(isRequest) ?? exchanges.findLast(({ said }) => said),
    exchanges.findLast(({ said }) => !isClosing(said)) ?? exchanges.at(-1),
  ];
  // Anything but wrapping up may have dealt with what was open before it.
  const since = Math.max(
    0,
    exchanges.findLastIndex(({ said }) => !isWrappingUp(said)),
  );
  const open = exchanges
    .slice(since)
    .map(({ answer }) => openItemsIn(answer))
    .findLast((items) => items.length > 0);
  return { request: asked?.said ?? '', answer: worked?.answer ?? '', open: open?.join(' · ') ?? '' };
}
