import { parse } from 'node:path';
import * as z from 'zod';
import { folderOf } from '../../common/checkout.js';
import { FoveaError } from '../../common/errors.js';
import { byteSize, counted } from '../../common/text.js';
import { DAY_MS } from '../../common/time.js';
import { mergeNotes } from '../../memory/core/identity-notes.js';
import { mergesAround, recordWithId, separating, unmerging } from '../../memory/repository/regroup.js';
import { moveMemories } from '../../memory/write/move.js';
import { defineTool } from '../framework/tool.js';
import { filter } from '../memory/memory-arguments.js';

interface Listing {
  projects: { root: string; files: number; lastUsedAt: string; exists: boolean; loaded: boolean }[];
  /** `keptBy` has the folders that see its memories because they had its remote once. */
  repositories: { id: string; name: string; remotes: string[]; folders: string[]; keptBy: string[] }[];
  notes: string[];
}

export const projectsList = defineTool({
  name: 'projects_list',
  description: 'The indexed worktrees, and the repositories that memories belong to.',
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({}),
  example: {},
  async run(_args, call): Promise<Listing> {
    const { services } = call;
    // From outside any project, so that listing them does not add one.
    const context = await services.memories.open(call, { projectPath: parse(call.root).root });
    const projects = (await services.projects.list()).map((row) => ({
      ...row,
      lastUsedAt: row.lastUsedAt.toISOString(),
    }));
    const repositories = (await services.memories.repositories.list()).map(({ ids, ...repository }) => {
      const keepers = services.memories.repositories.records.filter(
        ({ id, former }) => !ids.includes(id) && former?.some((formerId) => ids.includes(formerId)),
      );
      return { ...repository, keptBy: keepers.flatMap(({ checkouts }) => checkouts.map(folderOf)) };
    });
    return { projects, repositories, notes: mergeNotes(context) };
  },
  render({ projects, repositories }): string {
    const indexes = projects.map(
      ({ root, files, lastUsedAt, exists }) =>
        `  ${root}: ${counted(files, 'file')}, last used ${lastUsedAt.slice(0, 10)}${exists ? '' : ', folder gone'}`,
    );
    const identities = repositories.map(({ id, name, folders, keptBy }) => {
      const places = [...folders, ...keptBy.map((folder) => `formerly ${folder}`)];
      return `  ${id} ${name}: ${places.join(', ') || 'no checkout'}`;
    });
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

export const projectsSplit = defineTool({
  name: 'projects_split',
  description: 'Separate this repository from one that it was linked or merged with. No memory is deleted.',
  toolsets: 'internal',
  effect: 'writes',
  input: z.object({ other: z.string().min(1).optional(), base: z.string() }),
  example: { other: 'github.com/acme/starter', base: '/home/me/app' },
  async run(
    { other, base },
    { root, services: { memories } },
  ): Promise<{ name: string; from: string[]; wasMerged: boolean }> {
    const { repositories } = memories;
    const { id, ids } = (await repositories.identify(root)).repository;
    const own = recordWithId(repositories.records, id);
    const named = other === undefined ? undefined : await repositories.find(other, base);
    const merged = mergesAround(repositories.records, own, ids);
    if (named && !merged.some((record) => record.id === named.id)) {
      await repositories.change((all) => ({ changed: separating(all, id, named.id) }));
      return { name: own.name, from: [recordWithId(repositories.records, named.id).name], wasMerged: false };
    }
    if (merged.length === 0) {
      const advice = 'To undo a link, name the other project, as "fovea projects" lists it.';
      throw new FoveaError('not_found', `${own.name} was not merged with another project. ${advice}`);
    }
    await repositories.change((all) => ({ changed: unmerging(all, id, mergesAround(all, own, ids)) }));
    const from = merged.flatMap(({ remotes }) => remotes).filter((remote) => !own.remotes.includes(remote));
    return { name: own.name, from, wasMerged: true };
  },
  render({ name, from, wasMerged }): string {
    const done = `${name} is apart from ${from.join(', ')}.`;
    if (!wasMerged) return `${done} Each has the memories that were written in it.`;
    return `${done} Nothing records where each older memory was written, so this project has them all. List them with "fovea recall", and hand some over with "fovea projects move ID... --to FOLDER".`;
  },
});

export const projectsMove = defineTool({
  name: 'projects_move',
  description: 'File memories under another repository.',
  toolsets: 'internal',
  effect: 'writes',
  input: z.object({
    ids: z.array(z.string()).default([]),
    filter: filter.optional(),
    to: z.string().min(1).optional(),
    base: z.string(),
  }),
  example: { filter: 'tag:billing', to: '../billing', base: '/home/me/app' },
  async run({ ids, filter, to, base }, call): Promise<{ count: number; name: string }> {
    if (ids.length === 0 && !filter) throw new FoveaError('invalid_argument', 'Give the ids of memories, or a filter.');
    const { repositories } = call.services.memories;
    const { id } = await repositories.find(to ?? call.root, base);
    const count = await moveMemories(await call.services.memories.open(call), { ids, filter }, id);
    return { count, name: recordWithId(repositories.records, id).name };
  },
  render: ({ count, name }): string => `Moved ${counted(count, 'memory', 'memories')} to ${name}.`,
});
