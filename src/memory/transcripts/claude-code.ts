import { spokenText } from './clean.js';
import { fingerprint, type JsonObject, objectOf, type Reader, stringOf, textsIn, timeOf } from './turn.js';

const NOT_SPOKEN = ['isMeta', 'isCompactSummary', 'isSidechain', 'isApiErrorMessage'];
const EDITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
const UUID_LENGTH = 36;

export function isClaudeCode({ type, message }: JsonObject): boolean {
  return (type === 'user' || type === 'assistant') && 'content' in objectOf(message);
}

export function claudeCodeReader(fileName: string): Reader {
  return (record) => {
    const { content, model } = objectOf(record.message);
    if (!isClaudeCode(record) || NOT_SPOKEN.some((flag) => record[flag]) || model === '<synthetic>') return undefined;
    const reading = { cwd: stringOf(record.cwd), files: editedIn(content) };
    const text = spokenText(textsIn(content).join('\n\n'));
    if (!text) return reading;
    const [messageId, time] = [stringOf(record.uuid), timeOf(record.timestamp)];
    return {
      ...reading,
      turn: {
        // Without the session, since a resumed conversation repeats earlier lines under a new one.
        key: messageId?.length === UUID_LENGTH ? messageId : `${messageId ?? time} ${fingerprint(text)}`,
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

function editedIn(content: unknown): string[] {
  return [content].flat().flatMap((block) => {
    const { type, name, input } = objectOf(block);
    if (type !== 'tool_use' || !EDITING_TOOLS.includes(String(name))) return [];
    return stringOf(objectOf(input).file_path ?? objectOf(input).notebook_path) ?? [];
  });
}
