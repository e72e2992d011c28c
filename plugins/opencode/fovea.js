// Fovea's hooks for OpenCode. "fovea setup" rewrites this file, and "fovea setup --remove" deletes it.
import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const launcher = { words: ['fovea'] };

const FILE_TOOLS = ['read', 'edit', 'multiedit', 'write', 'apply_patch', 'bash'];
const data = join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'opencode');
const database = resolve(data, process.env.OPENCODE_DB || 'opencode.db');

/** Resolves with the context to add, or with an empty text. The hook has its own time limit. */
function runHook(event, fields) {
  const [program, ...args] = launcher.words;
  const env = { ...process.env, ...(launcher.home && { FOVEA_HOME: launcher.home }) };
  return new Promise((done, fail) => {
    // Detached, since "opencode run" exits without waiting for the last event.
    const options = { env, stdio: ['pipe', 'pipe', 'ignore'], detached: true, windowsHide: true };
    const child = spawn(program, [...args, 'hook', event], options);
    const chunks = [];
    child.stdout.on('data', (chunk) => chunks.push(chunk));
    child.on('error', fail).on('close', () => done(Buffer.concat(chunks).toString()));
    child.stdin.on('error', fail).end(JSON.stringify(fields));
  })
    .then((output) => JSON.parse(output).hookSpecificOutput.additionalContext)
    .catch(() => '');
}

export const Fovea = async ({ directory }) => {
  const hook = (event, sessionID, fields) =>
    runHook(event, { session_id: sessionID, cwd: directory, transcript_path: database, ...fields });
  const started = new Set();
  return {
    async 'chat.message'({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic);
      const briefing = started.has(sessionID) ? '' : await hook('session-start', sessionID);
      started.add(sessionID);
      const prompt = typed.map((part) => part.text).join('\n');
      const text = [briefing, await hook('user-prompt-submit', sessionID, { prompt })].filter(Boolean).join('\n');
      // Parts are sorted by id.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}0`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },
    async 'tool.execute.after'({ tool, sessionID, args }, result) {
      if (!FILE_TOOLS.includes(tool)) return;
      const response = tool === 'bash' ? { output: result.output, exit_code: result.metadata?.exit } : undefined;
      const context = await hook('post-tool-use', sessionID, {
        tool_name: tool,
        tool_input: args,
        tool_response: response,
      });
      if (context) result.output += `\n\n${context}`;
    },
    async event({ event: { type, properties } }) {
      if (type === 'session.idle') await hook('session-end', properties.sessionID);
      if (type !== 'session.compacted') return;
      await hook('pre-compact', properties.sessionID);
      started.delete(properties.sessionID);
    },
  };
};
