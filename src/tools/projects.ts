import { z } from 'zod';
import { byteSize, counted } from '../common/text.js';
import { defineTool } from './tool.js';

const DAY_MS = 86_400_000;

interface Listing {
  projects: { root: string; files: number; lastUsedAt: string; exists: boolean; loaded: boolean }[];
  repositories: { id: string; name: string; remotes: string[]; folders: string[] }[];
}

export const projectsList = defineTool({
  name: 'projects_list',
  description: 'The indexed worktrees, and the repositories that memories belong to.',
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({}),
  example: {},
  async run(_args, { services }): Promise<Listing> {
    const projects = (await services.projects.list()).map((row) => ({
      ...row,
      lastUsedAt: row.lastUsedAt.toISOString(),
    }));
    const repositories = (await services.memories.repositories.list()).map(
      ({ ids: _ids, ...repository }) => repository,
    );
    return { projects, repositories };
  },
  render({ projects, repositories }): string {
    const indexes = projects.map(
      ({ root, files, lastUsedAt, exists }) =>
        `  ${root}: ${counted(files, 'file')}, last used ${lastUsedAt.slice(0, 10)}${exists ? '' : ', folder gone'}`,
    );
    const identities = repositories.map(({ id, name, folders }) => `  ${id} ${name}: ${folders.join(', ')}`);
    const section = (title: string, lines: string[]): string =>
      [`${title}:${lines.length > 0 ? '' : ' none'}`, ...lines].join('\n');
    return `${section('Code indexes', indexes)}\n${section('Repositories, which own memories', identities)}`;
  },
});

interface Pruning {
  removed: string[];
  vectors: number;
  bytesFreed: number;
  dryRun: boolean;
}

export const projectsPrune = defineTool({
  name: 'projects_prune',
  description: 'Delete the code indexes of folders that are gone or long unused. Memories are never touched.',
  toolsets: 'internal',
  effect: 'destroys',
  input: z.object({ days: z.number().min(0).default(30), dryRun: z.boolean().default(false) }),
  example: { days: 30 },
  async run({ days, dryRun }, { services: { projects, store } }): Promise<Pruning> {
    const cutoff = Date.now() - days * DAY_MS;
    const unwanted = (await projects.list()).filter(
      ({ exists, lastUsedAt }) => !exists || lastUsedAt.getTime() <= cutoff,
    );
    const removed = unwanted.map(({ root }) => root);
    if (dryRun) return { removed, vectors: 0, bytesFreed: 0, dryRun };
    const db = await store.open();
    const before = await db.bytes();
    const vectors = await projects.prune(removed);
    return { removed, vectors, bytesFreed: Math.max(0, before - (await db.bytes())), dryRun };
  },
  render({ removed, vectors, bytesFreed, dryRun }): string {
    const indexes = counted(removed.length, 'code index', 'code indexes');
    const summary = dryRun
      ? `Would remove ${indexes}.`
      : `Removed ${indexes} and ${counted(vectors, 'unused vector')}, freeing ${byteSize(bytesFreed)}.`;
    return [summary, ...removed.map((root) => `  ${root}`)].join('\n');
  },
});

export const projectsLink = defineTool({
  name: 'projects_link',
  description: 'Make two repositories one, so that each sees the memories of the other.',
  toolsets: 'internal',
  effect: 'writes',
  input: z.object({ from: z.string().min(1), into: z.string().min(1).optional(), base: z.string() }),
  example: { from: '../old-checkout', base: '/home/me/app' },
  async run(
    { from, into, base },
    { root, services: { memories } },
  ): Promise<{ id: string; name: string; ids: string[] }> {
    const { repositories } = memories;
    const [source, target] = [await repositories.find(from, base), await repositories.find(into ?? root, base)];
    return repositories.link(source.id, target.id);
  },
  render: ({ name, ids }): string =>
    `Linked. ${name} now has the memories of ${counted(ids.length, 'identity', 'identities')}.`,
});
