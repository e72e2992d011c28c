import * as z from 'zod';
import { FoveaError } from '../../common/errors.js';
import { counted } from '../../common/text.js';
import { homeIdOf } from '../../settings/home-id.js';
import { openServerAt } from '../../store/engine/server.js';
import { copyDerived } from '../../store/team/copy-derived.js';
import type { CopyCount } from '../../store/team/copy-rows.js';
import { copyDurable } from '../../team/copy-durable.js';
import { defineTool } from '../framework/tool.js';

interface Copy {
  /** A copy that fails its check is an error. */
  verified: true;
  /** By kind of record: how many the store has, and how many of them this run had to write. */
  records: Record<string, CopyCount>;
  newerOnServer: number;
  deletedOnServer: number;
  notes: string[];
}

export const copyTo = defineTool({
  name: 'copy_to',
  description: 'Copy the embedded store to a Postgres server, and verify the copy.',
  toolsets: 'internal',
  effect: 'writes',
  input: z.object({ url: z.string().min(1) }),
  example: { url: 'postgres://me@db.example.com/fovea' },
  async run({ url }, { services: { home, memories, store }, signal, progress }): Promise<Copy> {
    if (store.backend.isRemote) {
      throw new FoveaError(
        'refused',
        'This daemon is on a server already. To copy the embedded store, unset FOVEA_DATABASE_URL and database_url in config.toml, run "fovea daemon stop", and try again.',
      );
    }
    const onPage = (name: string, done: number): void => {
      signal.throwIfAborted();
      progress({ phase: `Copying ${name}`, done });
    };
    const [source, revision] = [await memories.ledger.database(), await memories.ledger.revision()];
    const target = await openServerAt(url);
    try {
      const { tallies, newerOnServer, deletedOnServer } = await copyDurable(source, target, onPage);
      const derived = await copyDerived(source, target, homeIdOf(home), onPage);
      const named = Object.entries({ ...tallies, ...derived }).map(([name, tally]) => [
        name.replaceAll('_', '-').replace(/s$/, ''),
        tally,
      ]);
      const hasChanged = revision !== (await memories.ledger.revision());
      const notes = hasChanged ? ['Memories were written during the copy. Run it again to bring those over too.'] : [];
      return { verified: true, records: Object.fromEntries(named), newerOnServer, deletedOnServer, notes };
    } finally {
      await target.close();
    }
  },
  render({ records, newerOnServer, deletedOnServer }): string {
    const lines = Object.entries(records).map(([name, { total, copied }]) => `  ${name}: ${copied} of ${total}`);
    return [
      'Copied what the server lacked, and verified it:',
      ...lines,
      ...(deletedOnServer > 0
        ? [`Deleted on the server, having been deleted here: ${counted(deletedOnServer, 'record')}.`]
        : []),
      ...(newerOnServer > 0
        ? [`Not copied, having been changed or deleted on the server since: ${counted(newerOnServer, 'record')}.`]
        : []),
      'To switch, set database_url in config.toml and run "fovea daemon stop". The embedded store is unchanged.',
    ].join('\n');
  },
});
