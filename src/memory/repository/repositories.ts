import { existsSync } from 'node:fs';
import { FoveaError } from '../../common/errors.js';
import { isPrivate, type MemoryFacts, type RepositoryRecord } from '../../common/memory.js';
import { realFolder } from '../../common/roots.js';
import { clip } from '../../common/text.js';
import { REPOSITORIES, readRepositories } from '../../store/repository-table.js';
import { readTeammatesShares, type Share } from '../../store/shares.js';
import { put } from '../journal/collections.js';
import type { Ledger } from '../journal/ledger.js';
import { type Glance, glanceAt, observe } from './observe.js';
import { linkedRoot, recognise } from './recognise.js';
import type { Sharing } from './sharing.js';

/** A repository together with those that were linked to it. */
export interface Repository {
  id: string;
  name: string;
  /** Every id that its memories may be filed under. */
  ids: string[];
  remotes: string[];
  /** Where it has been seen. */
  folders: string[];
}

/** Knows which repository a folder holds, across moves, new remotes and worktrees. */
export class Repositories {
  private records: RepositoryRecord[] | undefined;
  private byId = new Map<string, Repository>();
  /** Those that only teammates have checked out. */
  private ofTeammates = new Map<string, Repository>();
  private readonly recognised = new Map<string, { signature: string; id: Promise<string> }>();

  constructor(
    private readonly ledger: Ledger,
    private readonly sharing: Sharing,
  ) {}

  /** Runs git only the first time, and when the folder or its configuration has changed. */
  async identify(root: string): Promise<{ repository: Repository; branch?: string }> {
    const glance = glanceAt(root);
    let known = this.recognised.get(glance.folder);
    if (known?.signature !== glance.signature) {
      known = { signature: glance.signature, id: this.register(glance) };
      this.recognised.set(glance.folder, known);
      known.id.catch(() => this.recognised.delete(glance.folder));
    }
    const id = await known.id;
    await this.load();
    return { repository: this.byId.get(id) as Repository, branch: glance.branch };
  }

  async list(): Promise<Repository[]> {
    await this.load();
    return [...new Set(this.byId.values())];
  }

  /** As of the last `identify` or `list`. */
  get(id: string): Repository | undefined {
    return this.byId.get(id) ?? this.ofTeammates.get(id);
  }

  /** Whether teammates may have the vectors of the code in a folder. */
  async isShared(root: string): Promise<boolean> {
    return (await this.identify(root)).repository.ids.some((id) => this.sharing.has(id));
  }

  /** Whether teammates on a server see a memory. */
  reachesTeam(facts: MemoryFacts): boolean {
    if (facts.teammate) return true;
    return (
      !isPrivate(facts) && (facts.domain === 'org' || (facts.domain === 'project' && this.sharing.has(facts.scope)))
    );
  }

  /** Finds a repository by its id, remote, name or folder. A relative folder starts from `base`. */
  async find(reference: string, base: string): Promise<Repository> {
    const matches = (await this.list()).filter(({ ids, remotes, name, folders }) =>
      [...ids, ...remotes, name, ...folders].includes(reference),
    );
    if (matches.length === 1) return matches[0] as Repository;
    if (matches.length > 1) {
      const ids = matches.map(({ id }) => id).join(', ');
      throw new FoveaError('invalid_argument', `Several projects match "${reference}". Give one id of: ${ids}.`);
    }
    const argument = `No project has the id, remote or name "${clip(reference, 200)}", and as a path`;
    return (await this.identify(realFolder(reference, base, argument))).repository;
  }

  /** Makes two identities one, so that each sees the other's memories. It keeps the name of `intoId`. */
  async link(fromId: string, intoId: string): Promise<Repository> {
    await this.ledger.write(undefined, async (tx) => {
      const all = await readRepositories(tx);
      const [from, into] = [fromId, intoId].map((wanted) => {
        const record = all.find(({ id }) => id === wanted);
        if (!record) throw new FoveaError('not_found', `There is no project with the id ${wanted}.`);
        return linkedRoot(all, record);
      }) as [RepositoryRecord, RepositoryRecord];
      return { changes: from === into ? [] : [put(REPOSITORIES, { ...from, linkedTo: into.id })], result: null };
    });
    await this.load(true);
    return this.byId.get(intoId) as Repository;
  }

  private async register(glance: Glance): Promise<string> {
    const records = await this.load();
    // A repository without a remote that was here, or is nowhere now, may be this one.
    const mayBeKnownByCommit = records.some(
      ({ remotes, checkouts }) =>
        remotes.length === 0 &&
        checkouts.some(({ place, rootCommit }) => rootCommit && (place === glance.place || !existsSync(place))),
    );
    const isKnown = records.some(({ checkouts }) => checkouts.some(({ stamp }) => stamp && stamp === glance.stamp));
    const seen = await observe(glance, mayBeKnownByCommit && !isKnown);
    const { id, changed } = recognise(records, seen);
    if (changed.length === 0) return id;
    const registered = await this.ledger.write(undefined, async (tx) => {
      const { id, changed } = recognise(await readRepositories(tx), seen);
      return { changes: changed.map((record) => put(REPOSITORIES, record)), result: id };
    });
    await this.load(true);
    return registered;
  }

  private async load(hasChanged = false): Promise<RepositoryRecord[]> {
    const db = await this.ledger.database();
    // On a server, another daemon may have changed them.
    if (this.records && !hasChanged && db.kind === 'embedded') return this.records;
    const isServer = db.kind === 'server';
    const [records, shares] = await Promise.all([readRepositories(db), isServer ? readTeammatesShares(db) : []]);
    if (isServer) await this.sharing.declare(db, records);
    // Starting from what is known keeps a slow read from hiding a repository that a later one found.
    const byId = new Map(this.byId);
    const groups = new Map<string, Repository>();
    for (const record of records) {
      const { id, name } = linkedRoot(records, record);
      const group = groups.get(id) ?? { id, name, ids: [], remotes: [], folders: [] };
      group.ids.push(record.id);
      group.remotes.push(...record.remotes);
      group.folders.push(...record.checkouts.map(({ place }) => place.replace(/[\\/]\.git$/, '')));
      groups.set(id, group);
      byId.set(record.id, group);
    }
    [this.records, this.byId] = [records, byId];
    this.joinTeammates([...groups.values()], shares);
    return records;
  }

  /** A teammate has another id for a repository if it had no remote, or another one, when they first used it. */
  private joinTeammates(own: readonly Repository[], shares: readonly Share[]): void {
    this.ofTeammates = new Map();
    for (const { repositoryId: id, remote } of shares) {
      const same = own.find(({ remotes }) => remotes.includes(remote));
      if (this.byId.has(id)) continue;
      if (same && !same.ids.includes(id)) same.ids.push(id);
      if (same || !this.ofTeammates.has(id)) {
        this.ofTeammates.set(id, same ?? { id, name: remote, ids: [id], remotes: [remote], folders: [] });
      }
    }
  }
}
