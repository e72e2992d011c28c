import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import { counted } from '../../common/text.js';
import type { Project } from '../../indexer/project.js';
import { projectNotes, waitOn } from '../../indexer/reading.js';
import { entryType } from '../../indexer/walk/walk.js';
import { whyNotIndexed } from '../../indexer/why.js';
import { projectOf } from '../framework/project-of.js';
import { defineTool } from '../framework/tool.js';

interface Verdict {
  indexed: boolean;
  reason: string;
}

function verdictOn(project: Project, path: string): Verdict {
  const { root, index } = project;
  if (path === '..' || path.startsWith('../') || isAbsolute(path))
    return { indexed: false, reason: `it is outside ${root}` };
  const reason = whyNotIndexed(project, path);
  if (reason) return { indexed: false, reason };
  const file = index.file(path);
  if (file) {
    const found = `it is read as ${file.language} and has ${counted(index.outline(file).length - 1, 'definition')}`;
    return { indexed: true, reason: file.remark ? `${found}. ${file.remark.replace(/\.$/, '')}` : found };
  }
  const absolute = join(root, path);
  if (entryType(absolute) !== 'folder') {
    return { indexed: false, reason: existsSync(absolute) ? 'it is not a regular file' : 'there is no such file' };
  }
  const within = index.files().filter((each) => path === '' || each.path.startsWith(`${path}/`));
  const indexed = within.filter(({ skipReason }) => !skipReason).length;
  return {
    indexed: indexed > 0,
    reason: `it is a folder with ${counted(indexed, 'file')} indexed and ${within.length - indexed} skipped`,
  };
}

export const why = defineTool({
  name: 'why',
  description: 'Why a file is or is not indexed.',
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({ path: z.string().min(1) }),
  example: { path: 'src/app.ts' },
  async run(args, call): Promise<Verdict & { path: string; root: string; notes: string[] }> {
    const project = projectOf(call);
    await waitOn(project, project.searchable(), call);
    if (project.failure) throw project.failure.error;
    const path = relative(project.root, resolve(project.root, args.path)).split(sep).join('/');
    return { path, root: project.root, ...verdictOn(project, path), notes: projectNotes(project) };
  },
  render: ({ path, indexed, reason }): string => `${path || '.'} is ${indexed ? '' : 'not '}indexed: ${reason}.`,
});
