import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { geminiAnswers } from './answers.js';
import { spokenText } from './clean.js';
import { fingerprint, type JsonObject, type LineParser, objectOf, type ParsedLine, stringOf, timeOf } from './turn.js';

const EDITING_TOOLS = ['replace', 'write_file'];
/** Gemini CLI appends the files that a prompt names with `@`. */
const REFERENCED_FILES = /--- Content from referenced files ---[\s\S]*/;
/** What it writes in the user's name or the model's. */
const HOST_MESSAGE =
  /^(?:System: |Please continue\.$|I ran the following shell command:|Here is (?:a summary of changes in )?the user's editor context|<state_snapshot>|Got it\. Thanks for the (?:additional )?context!$)/;

function isMessage({ id, type, content }: JsonObject): boolean {
  return id !== undefined && (type === 'user' || type === 'gemini') && content !== undefined;
}

export function isGemini(record: JsonObject): boolean {
  if (isMessage(record)) return record.type === 'gemini';
  return 'sessionId' in record && ('projectHash' in record || 'startTime' in record || 'kind' in record);
}

/** A session does not say where it took place, but a file beside its folder does. */
export async function geminiProjectOf(path: string): Promise<string | undefined> {
  if (basename(dirname(path)) !== 'chats') return undefined;
  return readFile(join(dirname(dirname(path)), '.project_root'), 'utf8').then(
    (text) => text.trim(),
    () => undefined,
  );
}

/** A message is written again each time that it changes, so nothing is final before the end of the file. */
export function geminiReader(fileName: string): LineParser {
  let session: JsonObject | undefined;
  const readings = new Map<unknown, ParsedLine[]>();
  const read = (record: JsonObject): undefined => {
    if ('sessionId' in record) session ??= { sessionId: record.sessionId, kind: record.kind };
    // Older versions saved a session as one object.
    for (const message of [record.messages ?? record].flat().map(objectOf))
      if (isMessage(message)) readings.set(message.id, readingsOf(message, stringOf(session?.sessionId) ?? fileName));
  };
  return Object.assign(read, { finish: () => (session?.kind === 'subagent' ? [] : [...readings.values()].flat()) });
}

/** A message of the model's also holds what the user answered to its tools. */
function readingsOf(message: JsonObject, sessionId: string): ParsedLine[] {
  const { id, timestamp, toolCalls } = message;
  const answer = { id, timestamp, type: 'user', content: geminiAnswers(toolCalls) };
  return [readingOf(message, sessionId), readingOf(answer, sessionId)];
}

function readingOf(
  { id, type, timestamp, content, displayContent, toolCalls }: JsonObject,
  sessionId: string,
): ParsedLine {
  const files = [toolCalls].flat().flatMap((call) => {
    const { name, args, status = 'success' } = objectOf(call);
    return (EDITING_TOOLS.includes(String(name)) && status === 'success' && stringOf(objectOf(args).file_path)) || [];
  });
  const parts = [displayContent ?? content].flat();
  // What comes with a tool's result is the tool's, such as the text of a file.
  if (parts.some((part) => objectOf(part).functionResponse)) return { files };
  const texts = parts.flatMap(
    (part) => stringOf(part) ?? ((!objectOf(part).thought && stringOf(objectOf(part).text)) || []),
  );
  const text = spokenText(texts.join(type === 'user' ? '\n\n' : '').replace(REFERENCED_FILES, ''));
  if (!text || HOST_MESSAGE.test(text)) return { files };
  const [role, time] = [type === 'user' ? 'user' : 'assistant', timeOf(timestamp)] as const;
  const key = `${id} ${time ?? sessionId} ${fingerprint(text)}`;
  return { files, turn: { key, sessionId, messageId: stringOf(id), role, text, time } };
}
