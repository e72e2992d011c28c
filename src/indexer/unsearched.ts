// The places in a project where code may lie that no answer covers. A miss names them.

import { existsSync, readdirSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { someOf } from '../common/text.js';
import type { Project } from './project.js';
import { readRuleFile } from './walk/rule-file.js';

const MAX_NAMED = 5;
/** Clones are looked for this far below an ignored folder, as in `repos/team/billing`, and in this many folders. */
const CLONE_DEPTH = 2;
const MAX_PROBED = 500;

/** One sentence, or none if everything was searched. What the user excluded from Fovea is not named. */
export function unsearchedNotes(project: Project): string[] {
  const { root, index, feed } = project;
  const ignored = feed.gitIgnoredFolders;
  const clones = clonesIn(project, ignored);
  const others = ignored.filter((folder) => !clones.some((clone) => `${clone}/`.startsWith(`${folder}/`)));
  const skippedFiles = index.files().filter(({ skipReason }) => skipReason);
  const skipped = (reason: string): string[] =>
    skippedFiles.flatMap(({ path, skipReason }) => (skipReason === reason ? path : []));
  const folders = (paths: string[]): string[] => paths.map((path) => `${path}/`);
  const kinds = {
    'clones that git ignores': folders(clones),
    'submodules that are not checked out': folders(absentSubmodules(project)),
    'links to folders': skipped('symlink').filter((path) => existsSync(join(root, path, sep))),
    'unreadable files': skipped('unreadable'),
    'folders that git ignores': folders(others),
  };
  const parts = Object.entries(kinds).flatMap(([kind, paths]) =>
    paths.length > 0 ? `${kind} (${someOf(paths.sort(), MAX_NAMED)})` : [],
  );
  const advice = clones.length > 0 ? ' Give a clone as projectPath, or list it under include in .fovea.toml.' : '';
  return parts.length > 0 ? [`Not searched: ${parts.join('; ')}.${advice}`] : [];
}

function clonesIn({ root, feed }: Project, ignored: readonly string[]): string[] {
  const clones: string[] = [];
  const queue = ignored.map((folder) => ({ folder, depth: 0 }));
  for (const [probed, { folder, depth }] of queue.entries()) {
    if (probed === MAX_PROBED) break;
    if (!feed.rules.isOnlyGitIgnored(folder, true)) continue;
    if (existsSync(join(root, folder, '.git'))) clones.push(folder);
    else if (depth < CLONE_DEPTH && queue.length < MAX_PROBED)
      for (const name of foldersIn(join(root, folder))) queue.push({ folder: `${folder}/${name}`, depth: depth + 1 });
  }
  return clones;
}

function foldersIn(absolute: string): string[] {
  try {
    return readdirSync(absolute, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  } catch {
    return [];
  }
}

/** Git leaves an empty folder for each. */
function absentSubmodules({ root, feed }: Project): string[] {
  return ['', ...feed.tracked.nested].flatMap((repository) =>
    [...readRuleFile(join(root, repository, '.gitmodules')).text.matchAll(/^[ \t]*path[ \t]*=(.+)/gm)]
      .map(([, path = '']) => posix.join(repository, path.trim().replaceAll('"', '')))
      .filter((path) => feed.tracked.has(path) && !feed.rules.reasonToIgnore(path, true))
      .filter((path) => !existsSync(join(root, path, '.git'))),
  );
}
