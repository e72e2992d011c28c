import { resolve } from 'node:path';
import { expandHome } from '../../common/roots.js';
import type { FileUse } from '../../protocol/hooks/messages.js';
import { errorLinesIn } from './tool-failure.js';
import { filesUsedBy, textOf } from './tool-files.js';

const MAX_INPUT_BYTES = 32e6;

type Fields = Record<string, unknown>;

/** What the host says about an event. Any of it may be missing. */
export interface HookInput {
  /** Which form of reply the host reads. */
  dialect: 'common' | 'cursor' | 'copilot';
  /** The host's own name for the event. */
  eventName?: string;
  sessionId?: string;
  /** A subagent, which has a context of its own. */
  agentId?: string;
  cwd?: string;
  /** The folder that the editor has open. */
  workspace?: string;
  transcript?: string;
  source?: string;
  prompt?: string;
  /** The files that a tool read or wrote. Absolute. */
  files: FileUse[];
  /** What a command that failed said about it. */
  errorLines: string[];
}

/** Does not wait for the input to be closed once it holds a whole object. */
export function readInput(timeoutMs: number): Promise<HookInput> {
  return new Promise<Fields>((done, fail) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const settle = (complaint?: string): void => {
      const fields = objectIn(Buffer.concat(chunks).toString());
      if (fields) done(fields);
      else if (complaint) fail(new Error(complaint));
    };
    // Input that is already waiting is read between a timer and an immediate, however late this process runs.
    setTimeout(() => setImmediate(() => fail(new Error('No JSON object came on standard input in time.'))), timeoutMs);
    process.stdin
      .on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_INPUT_BYTES) return fail(new Error(`Standard input is over ${MAX_INPUT_BYTES / 1e6} MB.`));
        chunks.push(chunk);
        if (chunk.subarray(-16).toString().trimEnd().endsWith('}')) settle();
      })
      .on('end', () => settle('Standard input is not a JSON object.'))
      .on('error', fail);
  }).then(inputFrom);
}

function objectIn(text: string): Fields | undefined {
  try {
    return text.trimStart().startsWith('{') ? JSON.parse(text.trim()) : undefined;
  } catch {
    return undefined;
  }
}

function dialectOf(fields: Fields): HookInput['dialect'] {
  if ('cursor_version' in fields || 'workspace_roots' in fields || 'conversation_id' in fields) return 'cursor';
  // The variable alone could be inherited by another agent that Copilot CLI started.
  return process.env.COPILOT_CLI && 'timestamp' in fields ? 'copilot' : 'common';
}

function inputFrom(fields: Fields): HookInput {
  // Cursor runs the user's hooks in its own folder, and on Windows writes a workspace as /c:/work.
  const workspace = textOf([fields.workspace_roots].flat()[0])?.replace(/^\/(?=[a-z]:)/i, '');
  const named = textOf(fields.cwd) ?? workspace;
  const cwd = resolve(named ?? '.');
  const transcript = textOf(fields.transcript_path);
  return {
    dialect: dialectOf(fields),
    eventName: textOf(fields.hook_event_name),
    sessionId: textOf(fields.session_id) ?? textOf(fields.conversation_id) ?? textOf(fields.sessionId),
    agentId: textOf(fields.agent_id),
    cwd: named && cwd,
    workspace,
    transcript: transcript && resolve(cwd, expandHome(transcript)),
    source: textOf(fields.source),
    prompt: textOf(fields.prompt),
    files: filesUsedBy(textOf(fields.tool_name) ?? '', fields.tool_input, cwd, fields.tool_response),
    errorLines: errorLinesIn(fields),
  };
}
