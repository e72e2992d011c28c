// The lines that views and hits of code give to commits, documents and conversations.

import { idSuffix } from '../code/lookup/refs.js';
import { clip, counted, oneLine } from '../common/text.js';
import type { HistoryOverview } from '../history/overview.js';
import type { Background, CommitLink, ConversationLink, Reason } from '../model/history.js';
import { localDate } from '../model/times.js';

const TEXT_LENGTH = 300;

const dayOf = (date: string): string => localDate(Date.parse(date));

function commitLine(link: CommitLink): string {
  return `  ${dayOf(link.date)} ${clip(link.subject, 160)}${link.revertedBy ? ' (reverted)' : ''}${idSuffix(link)}`;
}

function conversationLine(link: ConversationLink): string {
  const labels = [dayOf(link.date), link.role].filter(Boolean).join(', ');
  return `conversation (${labels}): ${link.preview}${idSuffix(link)}`;
}

export function reasonLine(reason: Reason): string {
  const labels = [reason.source ?? dayOf(reason.date), ...(reason.paths ?? []), reason.outdated].filter(Boolean);
  return `${reason.origin} (${labels.join(', ')}): ${reason.text}${idSuffix(reason)}`;
}

export function backgroundLines({ history, documents, conversations }: Background, listed: number): string[] {
  const commits = history.slice(0, listed).flatMap((link) => {
    return link.reason ? [commitLine(link), `    ${link.reason}`] : commitLine(link);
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

export function overviewLines({ commitCount, documentCount, documents, commits }: HistoryOverview): string[] {
  const held = [
    commitCount > 0 && counted(commitCount, 'commit'),
    documentCount > 0 && counted(documentCount, 'design document'),
  ].filter(Boolean);
  return [
    ...(held.length > 0 ? [`find_memory also searches its ${held.join(' and ')}.`] : []),
    ...documents.map(({ path, title }) => `  ${path}${path.endsWith(title) ? '' : `: ${title}`}`),
    ...(commits.length > 0 ? ['Recent commits that give a reason:', ...commits.map(commitLine)] : []),
  ];
}
