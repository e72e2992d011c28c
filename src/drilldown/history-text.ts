// The lines that views and hits of code give to commits, documents and conversations.
import { idSuffix } from '../code/lookup/refs.js';
import { clip, oneLine } from '../common/text.js';
import type { Background, ConversationLink, Reason } from '../model/history.js';
import { localDate } from '../model/times.js';

const TEXT_LENGTH = 300;

const dayOf = (date: string): string => localDate(Date.parse(date));

export function conversationLine(link: ConversationLink): string {
  const labels = [dayOf(link.date), link.role, link.revisited && 'taken up again later'].filter(Boolean).join(', ');
  return `conversation (${labels}): ${link.preview}${idSuffix(link)}`;
}

export function reasonLine(reason: Reason): string {
  return `${reason.origin} (${reason.source ?? dayOf(reason.date)}): ${reason.text}${idSuffix(reason)}`;
}

export function backgroundLines({ history, documents, conversations }: Background, listed: number): string[] {
  const commits = history.slice(0, listed).flatMap((link) => {
    const line = `  ${dayOf(link.date)} ${clip(link.subject, 160)}${link.revertedBy ? ' (reverted)' : ''}${idSuffix(link)}`;
    return link.reason ? [line, `    ${link.reason}`] : line;
  });
  return [
    ...documents.slice(0, listed).map((passage) => {
      const { path, startLine, status, text } = passage;
      return `document (${path}:${startLine}${status ? `, ${status}` : ''}): ${clip(oneLine(text), TEXT_LENGTH)}${idSuffix(passage)}`;
    }),
    ...conversations.slice(0, listed).map(conversationLine),
    ...(commits.length > 0 ? ['History:', ...commits] : []),
  ];
}
