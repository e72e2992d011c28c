// Lists and reads commits. Only plumbing is used, so a repository's config can neither run a command nor change a format.
import { systemCodeOf } from '../../common/errors.js';
import { runGit } from '../../common/git.js';

export interface FileChange {
  /** Relative to the root, as it was called after the commit. */
  path: string;
  /** Its former name, if the commit renamed it. */
  from?: string;
}

export interface RawCommit {
  hash: string;
  isMerge: boolean;
  time: number;
  author: string;
  message: string;
  files: FileChange[];
}

const FORMAT = '--format=%x00%H%x00%P%x00%at%x00%an%x00%B';
const FIELDS = 6;
const DIFF_TREE = ['diff-tree', '--stdin', '-r', '-z', '--root', '--always', '--relative', '--name-status'];
/** Finding edited renames needs the files' contents, and any diff needs their trees. A partial clone may lack either. */
const READERS = [
  [...DIFF_TREE, '-M', '-l100'],
  [...DIFF_TREE, '-M100%'],
  ['log', '--stdin', '--no-walk=unsorted', '-z', '-s', '--no-show-signature', '--no-notes'],
];

/** What git printed, or undefined if it failed. */
export async function askGit(root: string, args: readonly string[], input?: string): Promise<Buffer | undefined> {
  try {
    const { output, failure } = await runGit(root, args, { input });
    return failure === undefined ? output : undefined;
  } catch (error) {
    if (systemCodeOf(error) === 'timeout' || systemCodeOf(error) === 'too_large') return undefined;
    throw error;
  }
}

/** The commit that is checked out. Undefined outside git, and before the first commit. */
export async function headOf(root: string): Promise<string | undefined> {
  const { output, failure } = await runGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD^{commit}']);
  if (failure && !/not a git repository/.test(failure)) throw new Error(failure.split('\n', 1)[0]);
  return output.toString().trim() || undefined;
}

/** The newest commits that lead to `head`, newest first. */
export async function listCommits(root: string, head: string, limit: number): Promise<string[]> {
  const output = await askGit(root, ['rev-list', `--max-count=${limit}`, head, '--']);
  if (!output) throw new Error('git cannot list the commits');
  return output.toString().split('\n').slice(0, -1);
}

export async function readCommits(root: string, hashes: readonly string[]): Promise<RawCommit[]> {
  for (const reader of READERS) {
    const output = await askGit(root, [...reader, '--encoding=UTF-8', FORMAT], `${hashes.join('\n')}\n`);
    if (output) return parseCommits(output.toString());
  }
  throw new Error('git cannot read the commits');
}

function parseCommits(output: string): RawCommit[] {
  const fields = output.split('\0');
  const commits: RawCommit[] = [];
  for (let at = 0; at + FIELDS <= fields.length; ) {
    const [, hash = '', parents = '', seconds, author = '', message = ''] = fields.slice(at, at + FIELDS);
    const files: FileChange[] = [];
    // An empty field starts the next commit.
    for (at += FIELDS; fields[at]; at += 2) {
      const from = fields[at]?.trimStart().startsWith('R') ? fields[++at] : undefined;
      files.push({ path: fields[at + 1] as string, from });
    }
    commits.push({ hash, isMerge: parents.includes(' '), time: Number(seconds) * 1000 || 0, author, message, files });
  }
  return commits;
}

/** The content of each `commit:path`, with paths relative to the root. Undefined where git has none. */
export async function readVersions(
  root: string,
  versions: readonly { commit: string; path: string }[],
): Promise<(Buffer | undefined)[]> {
  const input = versions.map(({ commit, path }) => `${commit}:./${path}\n`).join('');
  const output = (await askGit(root, ['cat-file', '--batch'], input)) ?? Buffer.alloc(0);
  let at = 0;
  return versions.map(() => {
    const end = output.indexOf(10, at);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString('latin1', at, end)) ?? [];
    at = end + 1 + (size === undefined ? 0 : Number(size) + 1);
    return type === 'blob' ? output.subarray(end + 1, at - 1) : undefined;
  });
}
