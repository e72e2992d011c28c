import { resolve } from 'node:path';
import { expandHome } from '../../common/roots.js';
import type { FileUse } from '../../protocol/hooks/messages.js';
import { filesReadBy } from './shell-reads.js';
import { linesPatched, linesUsed } from './tool-lines.js';

const MAX_FILES = 20;
const PATCHED_FILE = /^\*\*\* (Update File|Add File|Move to): (.+)$([\s\S]*?)(?=^\*\*\* |(?![\s\S]))/gm;
const FILE_KEYS = ['file_path', 'filePath', 'notebook_path', 'absolute_path', 'target_file'];
/** Searches have these too, so they count only for a tool that reads or edits. */
const VAGUE_KEYS = ['path', 'paths', 'files', 'include'];
const FILE_TOOL = /^(?:read|view|write|create|edit|str_?replace)/i;
const FOLDER_KEYS = ['workdir', 'cwd', 'dir_path', 'working_directory'];

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The files that a tool call read or wrote, whether it names them, patches them or shows them in a shell. */
export function filesUsedBy(tool: string, input: unknown, cwd: string, response?: unknown): FileUse[] {
  const args: Record<string, unknown> = typeof input === 'object' && input !== null ? { ...input } : { input };
  const textsAt = (keys: string[], from = args): string[] =>
    keys.flatMap((key) => from[key]).flatMap((value) => textOf(value) ?? []);
  const folder = resolve(cwd, textsAt(FOLDER_KEYS)[0] ?? '.');
  const patch = textsAt(['command', 'cmd', 'input', 'patchText']).join('\n');
  const absolute = (path: string): string => resolve(folder, expandHome(path));
  const named = (keys: string[], from = args): FileUse[] =>
    textsAt(keys, from)
      .map(absolute)
      .slice(0, MAX_FILES)
      .map((path) => ({ path, lines: linesUsed(path, from, response) }));
  const command = args.command ?? args.cmd;
  return merged([
    ...named(FILE_TOOL.test(tool) ? [...FILE_KEYS, ...VAGUE_KEYS] : FILE_KEYS),
    // VS Code edits several files in one call.
    ...[args.replacements].flat().flatMap((replacement) => named(FILE_KEYS, Object(replacement))),
    ...[...patch.matchAll(PATCHED_FILE)].slice(0, MAX_FILES).map(([, action, name = '', hunks = '']) => {
      const path = absolute(name.trim());
      return { path, lines: action === 'Add File' ? undefined : linesPatched(path, hunks) };
    }),
    ...(patch.startsWith('*** Begin Patch')
      ? []
      : filesReadBy(Array.isArray(command) ? command.map(String) : (textOf(command) ?? ''), folder)),
  ]);
}

function merged(uses: readonly FileUse[]): FileUse[] {
  const byPath = new Map<string, FileUse>();
  for (const { path, lines } of uses) {
    const earlier = byPath.get(path) ?? { lines: [] };
    byPath.set(path, { path, lines: earlier.lines && lines && [...earlier.lines, ...lines] });
  }
  return [...byPath.values()].slice(0, MAX_FILES);
}
