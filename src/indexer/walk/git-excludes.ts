import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { expandHome } from '../../common/roots.js';
import { readRuleFile } from './project-config.js';

/** The folder that a worktree's `.git` is or points to. */
function gitDirOf(worktree: string): string {
  const dotGit = join(worktree, '.git');
  const target = /^gitdir: *(.+?)\s*$/m.exec(readRuleFile(dotGit))?.[1];
  return target ? resolve(worktree, target) : dotGit;
}

/** Whether a folder was made by `git worktree add`. A submodule or a nested clone was not. */
export function isLinkedWorktree(folder: string): boolean {
  return /[\\/]worktrees[\\/][^\\/]+$/.test(gitDirOf(folder));
}

/** The files of git's ignore rules that lie outside the worktree, weakest first. They may not exist. */
export function gitExcludeFiles(worktree: string): string[] {
  const gitDir = gitDirOf(worktree);
  const commonDir = resolve(gitDir, readRuleFile(join(gitDir, 'commondir')).trim());
  const userDir = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  const configured = [join(commonDir, 'config'), join(homedir(), '.gitconfig'), join(userDir, 'config')]
    .map((config) => /^\s*excludesfile\s*=\s*"?(.+?)"?\s*$/im.exec(readRuleFile(followed(config)))?.[1])
    .find(Boolean);
  return [
    followed(configured ? resolve(worktree, expandHome(configured)) : join(userDir, 'ignore')),
    join(commonDir, 'info', 'exclude'),
  ];
}

/** The user's own dotfiles are often links. */
function followed(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

/** Changes when a file is edited, replaced, created or removed. */
export function fileStamp(path: string): string {
  try {
    const { size, mtimeMs, ino } = statSync(path);
    return `${size} ${mtimeMs} ${ino}`;
  } catch {
    return '';
  }
}
