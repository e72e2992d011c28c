import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { normaliseRemote } from '../../src/memory/repository/remote.js';
import { git } from '../support/sandbox.js';
import { MemoryHarness } from './harness.js';

describe('a remote', () => {
  it.each([
    ['git@github.com:Acme/App.git', 'github.com/acme/app'],
    ['https://me:p@ss/word@github.com/acme/app/', 'github.com/acme/app'],
    ['ssh://git@ssh.github.com:443/acme/app.git', 'github.com/acme/app'],
    ['https://example.com/acme/app.git?token=abc', 'example.com/acme/app'],
    ['git@ssh.dev.azure.com:v3/acme/team/app', 'dev.azure.com/acme/team/app'],
    ['https://acme@dev.azure.com/acme/team/_git/app', 'dev.azure.com/acme/team/app'],
    ['file:///srv/app.git', '/srv/app'],
    ['../app/.git', '/srv/app'],
  ])('%s is %s', (url, name) => expect(normaliseRemote(url, '/srv/clone')).toBe(name));
});

describe("a project's memories", () => {
  let fovea;
  beforeAll(async () => {
    fovea = await MemoryHarness.create('embedded', { embedding: false });
  });
  afterAll(() => fovea.dispose());

  const pathOf = (name) => join(fovea.home.dir, name);
  const commit = (root) => git(root, 'commit', '--allow-empty', '-m', `${Math.random()}`);
  const seenFrom = (root) => fovea.list('', { root });
  const remember = (root, content) => fovea.capture(content, {}, { root });
  function repository(name, remote) {
    const root = fovea.newProject(name);
    git(root, 'init');
    commit(root);
    if (remote) git(root, 'remote', 'add', 'origin', remote);
    return root;
  }

  it('survive git init, a move, a new remote and a change of protocol', async () => {
    const first = fovea.newProject('plain');
    await remember(first, 'travels');
    git(first, 'init');
    expect(await seenFrom(first)).toEqual(['travels']);
    const moved = pathOf('moved');
    renameSync(first, moved);
    expect(await seenFrom(moved)).toEqual(['travels']);
    git(moved, 'remote', 'add', 'origin', 'https://me:hunter2@example.com/acme/travels.git');
    expect(await seenFrom(moved)).toEqual(['travels']);
    expect(await seenFrom(repository('elsewhere', 'git@example.com:acme/travels'))).toEqual(['travels']);
    expect(readFileSync(fovea.journalPath, 'utf8')).not.toContain('hunter2');
  });

  it('survive a move to another disk, and a restore from a backup', async () => {
    const root = repository('old-disk');
    await remember(root, 'copied');
    const copy = (from, to) => {
      cpSync(from, to, { recursive: true });
      rmSync(from, { recursive: true });
    };
    copy(root, pathOf('new-disk'));
    expect(await seenFrom(pathOf('new-disk'))).toEqual(['copied']);
    copy(pathOf('new-disk'), pathOf('backup'));
    copy(pathOf('backup'), pathOf('new-disk'));
    expect(await seenFrom(pathOf('new-disk'))).toEqual(['copied']);
  });

  it('are shared by worktrees and subfolders, each on its own branch', async () => {
    const root = repository('trunk');
    git(root, 'worktree', 'add', '-b', 'feature/x', pathOf('branch'));
    mkdirSync(join(root, 'src'));
    expect((await remember(pathOf('branch'), 'shared')).branch).toBe('feature/x');
    expect(await seenFrom(join(root, 'src'))).toEqual(['shared']);
    expect(await fovea.list('branch:main', { root })).toEqual([]);
  });

  it('are kept from a namesake, a fork and a copy', async () => {
    const root = repository('a/app');
    await remember(root, 'private');
    expect(await seenFrom(repository('b/app'))).toEqual([]);
    git(root, 'clone', root, pathOf('local-clone'));
    expect(await seenFrom(pathOf('local-clone'))).toEqual([]);
    git(root, 'remote', 'add', 'origin', 'git@example.com:a/app');
    await seenFrom(root);
    git(root, 'clone', root, pathOf('fork'));
    git(pathOf('fork'), 'remote', 'set-url', 'origin', 'git@example.com:me/app');
    git(pathOf('fork'), 'remote', 'add', 'a-upstream', 'git@example.com:a/app');
    expect(await seenFrom(pathOf('fork'))).toEqual([]);
  });

  it.each([
    ['remotes', 'git@example.com:one/x', 'git@example.com:two/x'],
    ['no remotes', undefined, undefined],
  ])('are kept from another repository later put at the same path, with %s', async (name, first, second) => {
    const root = repository(name, first);
    await remember(root, `the first with ${name}`);
    rmSync(root, { recursive: true });
    expect(await seenFrom(repository(name, second))).toEqual([]);
  });

  it('join those of a remote that is already known', async () => {
    await remember(repository('published', 'git@example.com:acme/joined'), 'from the clone');
    const local = repository('unpublished');
    await remember(local, 'from the original');
    git(local, 'remote', 'add', 'origin', 'https://example.com/acme/joined');
    expect(await seenFrom(local)).toEqual(['from the original', 'from the clone']);
  });

  it('can be linked by hand, in either order, for good', async () => {
    const [left, right] = [fovea.newProject('left'), fovea.newProject('right')];
    await remember(left, 'of the left');
    await remember(right, 'of the right');
    const { repositories } = fovea.memories;
    const [a, b] = [await repositories.find('left', '/'), await repositories.find('../right', left)];
    await repositories.link(a.id, b.id);
    expect((await repositories.link(b.id, a.id)).folders.sort()).toEqual([left, right]);
    await fovea.restart(() => rmSync(fovea.handle.options.folder, { recursive: true }));
    expect(await seenFrom(left)).toEqual(['of the right', 'of the left']);
    expect((await remember(left, 'of the right')).duplicate).toBe(true);
  });

  it("are not filed under the repository that git's variables name", async () => {
    const hooked = repository('hooked', 'git@example.com:acme/hooked');
    await remember(hooked, 'of the hooked one');
    const other = repository('other');
    vi.stubEnv('GIT_DIR', join(hooked, '.git'));
    const seen = await seenFrom(other).finally(() => vi.unstubAllEnvs());
    expect(seen).toEqual([]);
  });
});
