// A record is a whole session, in the form that `opencode export` prints.
import { opencodeAnswers } from './answers.js';
import { spokenText } from './clean.js';
import { fingerprint, type JsonObject, type LineParser, objectOf, type ParsedLine, stringOf } from './turn.js';

export function isOpencode({ info, messages }: JsonObject): boolean {
  return 'id' in objectOf(info) && Array.isArray(messages);
}

export function opencodeReader(fileName: string): LineParser {
  return (record) => {
    const { id, parentID, directory } = objectOf(record.info);
    if (!isOpencode(record) || parentID) return undefined;
    return [record.messages]
      .flat()
      .map(objectOf)
      .flatMap((message) => [message, answerIn(message)])
      .map((message) => ({
        ...readingOf(message, stringOf(id) ?? fileName),
        cwd: stringOf(directory),
      }));
  };
}

/** What the user answered to the tools of a message, as a message of its own. */
function answerIn({ info, parts }: JsonObject): JsonObject {
  const answers = [parts].flat().map(objectOf).flatMap(opencodeAnswers);
  return { info: { ...objectOf(info), role: 'user' }, parts: answers.map((text) => ({ type: 'text', text })) };
}

function readingOf(message: JsonObject, sessionId: string): ParsedLine {
  const { id, role, summary, time: times } = objectOf(message.info);
  const parts = [message.parts].flat().map(objectOf);
  const files = parts.flatMap(editedBy);
  // `summary` is true for a compaction's, and an object on the user's messages.
  if ((role !== 'user' && role !== 'assistant') || summary === true) return { files };
  const isStreaming = ({ time }: JsonObject): boolean => 'start' in objectOf(time) && !objectOf(time).end;
  const spoken = parts.filter((part) => part.type === 'text' && !part.synthetic && !part.ignored);
  const { created, completed } = objectOf(times);
  if (role === 'assistant' && !completed && spoken.some(isStreaming)) return { files };
  const whole = spoken.flatMap((part) => stringOf(part.text) ?? []).join('\n\n');
  const text = spokenText(role === 'user' ? unquoted(whole) : whole);
  if (!text) return { files };
  const time = typeof created === 'number' ? created : undefined;
  // A fork copies messages under new ids, with their times.
  const key = `${role} ${time ?? id} ${fingerprint(text)}`;
  return { files, turn: { key, sessionId, messageId: stringOf(id), role, text, time } };
}

/** `opencode run` puts an argument that has spaces in quotes, and escapes the quotes in it. */
function unquoted(text: string): string {
  const inner = /^"([^ ]* .*)"$/s.exec(text.trimEnd())?.[1];
  return inner === undefined || /(?<!\\)"/.test(inner) ? text : inner.replaceAll('\\"', '"');
}

function editedBy({ tool, state }: JsonObject): string[] {
  const { status, input, metadata } = objectOf(state);
  if (status !== 'completed' || !/^(?:edit|multiedit|write|apply_patch)$/.test(String(tool))) return [];
  return [input, objectOf(metadata).files].flat().flatMap((file) => stringOf(objectOf(file).filePath) ?? []);
}
