import { claudeCodeAnswers } from './answers.js';
import { spokenText } from './clean.js';
import { fingerprint, type JsonObject, type LineParser, objectOf, stringOf, textsIn, timeOf } from './turn.js';

const NOT_SPOKEN = ['isMeta', 'isCompactSummary', 'isSidechain', 'isApiErrorMessage'];
const EDITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
const UUID_LENGTH = 36;
const COMMAND = /^\s*<command-(?:name|message)>/;
const COMMAND_ARGUMENTS = /<command-args>(.*)<\/command-args>/s;
const HOUSEKEEPING = /<command-name>\/?(?:compact|rename)</;
/** Fewer are a setting, as in "/model opus". */
const MIN_REQUEST_WORDS = 3;

export function isClaudeCode({ type, message }: JsonObject): boolean {
  return (type === 'user' || type === 'assistant') && 'content' in objectOf(message);
}

export function claudeCodeReader(fileName: string): LineParser {
  const answersIn = claudeCodeAnswers();
  return (line) => {
    const record = queuedIn(line) ?? line;
    const { content, model } = objectOf(record.message);
    if (!isClaudeCode(record) || NOT_SPOKEN.some((flag) => record[flag]) || model === '<synthetic>') return undefined;
    const reading = { cwd: stringOf(record.cwd), files: editedIn(content) };
    const text = spokenText([...answersIn(record), ...textsIn(content).map(requestIn)].join('\n\n'));
    if (!text) return reading;
    const [messageId, time] = [stringOf(record.uuid), timeOf(record.timestamp)];
    return {
      ...reading,
      turn: {
        // Without the session, since a resumed conversation repeats earlier lines under a new one.
        key: `${messageId ?? time} ${fingerprint(text)}`,
        formerKey: messageId?.length === UUID_LENGTH ? messageId : undefined,
        sessionId: stringOf(record.sessionId) ?? fileName,
        role: record.type === 'user' ? 'user' : 'assistant',
        branch: record.gitBranch === 'HEAD' ? undefined : stringOf(record.gitBranch),
        messageId,
        text,
        time,
      },
    };
  };
}

/** What the user types while the agent is working is logged only as an attachment. So is what other agents send. */
function queuedIn(line: JsonObject): JsonObject | undefined {
  const { type, prompt, commandMode = 'prompt', origin, isMeta } = objectOf(line.attachment);
  const isTyped = commandMode === 'prompt' && !isMeta && (objectOf(origin).kind ?? 'human') === 'human';
  return type === 'queued_command' && isTyped ? { ...line, type: 'user', message: { content: prompt } } : undefined;
}

/** In "/fix refunds are off by a cent", the command is the host's, and the rest is the user's request. */
function requestIn(text: string): string {
  const request = (COMMAND.test(text) && !HOUSEKEEPING.test(text) && COMMAND_ARGUMENTS.exec(text)?.[1]) || '';
  return request.trim().split(/\s+/).length >= MIN_REQUEST_WORDS ? request : text;
}

function editedIn(content: unknown): string[] {
  return [content].flat().flatMap((block) => {
    const { type, name, input } = objectOf(block);
    if (type !== 'tool_use' || !EDITING_TOOLS.includes(String(name))) return [];
    return stringOf(objectOf(input).file_path ?? objectOf(input).notebook_path) ?? [];
  });
}
