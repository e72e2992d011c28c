import type { Role } from '../../model/memory.js';
import { codexAnswers } from './answers.js';
import { spokenText } from './clean.js';
import {
  fingerprint,
  type JsonObject,
  type LineParser,
  objectOf,
  repeatCounter,
  stringOf,
  textsIn,
  timeOf,
} from './turn.js';

const LINE_TYPES = ['session_meta', 'turn_context', 'response_item', 'event_msg'];
const EVENT_ROLES = new Map<unknown, Role>([
  ['user_message', 'user'],
  ['agent_message', 'assistant'],
  ['UserMessage', 'user'],
  ['AgentMessage', 'assistant'],
]);
/** The editor extension puts the open tabs and the selection before the request. */
const EDITOR_CONTEXT = /^# Context from my IDE setup:[\s\S]*?## My request for Codex:/;
/** A part that is one element, or the tag around an image: Codex added it for the model. */
const ADDED_PART = /^(?:<([\w-]{1,100})(?![\w-])[^>]*>[\s\S]*<\/\1>|<\/?image[^>]*>)$/;
/** In a call's arguments, which may be JSON, so that a line ends in an escape. */
const PATCHED_FILE = /\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,500}?)(?:\\n|\n)/g;

export function isCodex({ type, payload }: JsonObject): boolean {
  return LINE_TYPES.includes(String(type)) && typeof payload === 'object';
}

/** Codex logs each message in up to three layers. The nth time that any layer says a text is the same turn. */
export function codexReader(fileName: string): LineParser {
  const repeatOf = repeatCounter();
  const answersIn = codexAnswers();
  let session: { id: string; isSubagent: boolean; branch?: string } | undefined;
  let [origin, cwd]: [string, string | undefined] = [fileName, undefined];
  let formerOrigin: string | undefined;
  return (record) => {
    const payload = objectOf(record.payload);
    if (record.type === 'session_meta' || record.type === 'turn_context') cwd = stringOf(payload.cwd) ?? cwd;
    if (record.type === 'session_meta') {
      const id = stringOf(payload.id) ?? fileName;
      const isSubagent = 'subagent' in objectOf(payload.source);
      session ??= { id, isSubagent, branch: stringOf(objectOf(payload.git).branch) };
      const parent = stringOf(payload.forked_from_id);
      // A fork either points at the conversation that it came from, or begins with a copy of it.
      [origin, formerOrigin] = payload.history_base ? [id, parent] : [parent ?? id, undefined];
    }
    if (session?.isSubagent) return undefined;
    const answers = answersIn(payload);
    const { role, parts } =
      answers.length > 0 ? { role: 'user' as const, parts: answers } : messageIn(record.type, payload);
    const text = spokenText(parts.join('\n\n').replace(EDITOR_CONTEXT, ''));
    if (!role || !text) return { cwd, files: patchedIn(payload) };
    const said = `${role} ${fingerprint(text)}`;
    const repeat = repeatOf(`${payload.type} ${said}`);
    const key = `${origin} ${said} ${repeat}`;
    if (repeatOf(`${said} ${repeat}`) > 0) return undefined;
    const time = timeOf(record.timestamp);
    const former = formerOrigin && { formerKey: `${formerOrigin} ${said} ${repeat}`, isFormerKeyShared: true };
    return {
      cwd,
      turn: { key, ...former, sessionId: session?.id ?? fileName, branch: session?.branch, role, text, time },
    };
  };
}

function messageIn(lineType: unknown, payload: JsonObject): { role?: Role; parts: string[] } {
  const { type, role, content, message } = payload.type === 'item_completed' ? objectOf(payload.item) : payload;
  if (lineType === 'event_msg' && EVENT_ROLES.has(type)) {
    return { role: EVENT_ROLES.get(type), parts: textsIn(message ?? content) };
  }
  if (lineType !== 'response_item' || type !== 'message') return { parts: [] };
  if (role === 'assistant') return { role, parts: textsIn(content) };
  if (role !== 'user') return { parts: [] };
  return { role, parts: textsIn(content).filter((part) => !ADDED_PART.test(part.trim())) };
}

function patchedIn({ type, input, arguments: args }: JsonObject): string[] {
  if (type !== 'custom_tool_call' && type !== 'function_call') return [];
  return [...(stringOf(input ?? args) ?? '').matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim());
}
