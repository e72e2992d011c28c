import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runGit } from '../../common/git.js';
import type { Checkout } from '../../common/memory.js';
import { worktreeAround } from '../../common/roots.js';
import { normaliseRemote } from './remote.js';

/** What a few small reads tell about a folder. */
export interface Glance extends Checkout {
  /** The top of the worktree, or the folder outside git. */
  folder: string;
  folderStamp?: string;
  branch?: string;
  /** Changes whenever asking git could give another answer. */
  signature: string;
}

export interface Observation extends Glance {
  remote?: string;
}

function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}

function stampOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  // Inodes are reused at once, so without a birth time there is no stamp.
  return stats && stats.birthtimeNs > 0n ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
}

export function glanceAt(root: string): Glance {
  const folder = worktreeAround(root) ?? root;
  const folderStamp = stampOf(folder);
  const pointer = /^gitdir: (.+)/.exec(textOf(join(folder, '.git')) ?? '')?.[1];
  const gitDir = resolve(folder, pointer ?? '.git');
  const head = textOf(join(gitDir, 'HEAD'));
  if (head === undefined) {
    return { folder, folderStamp, place: folder, isGit: false, stamp: folderStamp, signature: `${folderStamp}` };
  }
  const place = realpathSync.native(resolve(gitDir, textOf(join(gitDir, 'commondir')) ?? '.'));
  const stamp = stampOf(place);
  const config = statSync(join(place, 'config'), { throwIfNoEntry: false });
  const hasCommits = statSync(join(gitDir, 'logs/HEAD'), { throwIfNoEntry: false }) !== undefined;
  return {
    folder,
    folderStamp,
    place,
    isGit: true,
    stamp,
    branch: /^ref: refs\/heads\/(?!\.invalid$)(.+)/.exec(head)?.[1],
    signature: [place, stamp, config?.ino, config?.ctimeMs, hasCommits].join(' '),
  };
}

/** Empty when git is missing or has no answer. */
export async function askGit(folder: string, args: string[]): Promise<string> {
  // A timeout is thrown: guessing here could file memories under the wrong project.
  const { output, failure } = await runGit(folder, args);
  return failure === undefined ? output.toString().trim() : '';
}

/** Adds what only git knows. The root commit can take seconds to find, so it is looked for only when it may decide. */
export async function observe(glance: Glance, needsRootCommit: boolean): Promise<Observation> {
  if (!glance.isGit) return glance;
  const remotes = [...(await askGit(glance.folder, ['remote', '-v'])).matchAll(/^(\S+)\t(.+) \(fetch\)/gm)];
  const url = (remotes.find(([, name]) => name === 'origin') ?? remotes[0])?.[2];
  const remote = url && normaliseRemote(url, glance.folder);
  if (remote && !needsRootCommit) return { ...glance, remote };
  const rootCommit = await askGit(glance.folder, ['rev-list', '--max-parents=0', '--first-parent', 'HEAD', '--']);
  return { ...glance, remote, rootCommit: rootCommit || undefined };
}
