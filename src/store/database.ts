import type pg from 'pg';
import { FoveaError, messageOf, systemCodeOf } from '../common/errors.js';

export interface Sql {
  query<Row = Record<string, unknown>>(text: string, params?: unknown[]): Promise<Row[]>;
}

export type StoreKind = 'embedded' | 'server';

export interface DatabaseOptions {
  kind: StoreKind;
  /** Frees what the pool does not own. */
  afterClose?: () => Promise<void>;
  /** Called when Postgres finds its own files damaged. */
  onDamage?: (error: unknown) => void;
}

/** Postgres, embedded or remote. The embedded one has a single connection: inside a transaction, use only `tx`. */
export class Database implements Sql {
  readonly kind: StoreKind;
  /** Queries and transactions so far, which shows whether anything has happened. */
  statements = 0;

  constructor(
    private readonly pool: pg.Pool,
    private readonly options: DatabaseOptions,
  ) {
    this.kind = options.kind;
    // A connection that breaks while idle is dropped by the pool; the next query reports it if it lasts.
    pool.on('error', () => undefined);
  }

  query<Row = Record<string, unknown>>(text: string, params?: unknown[]): Promise<Row[]> {
    return this.withConnection((sql) => sql.query<Row>(text, params));
  }

  transaction<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
    return this.withConnection(async (tx) => {
      await tx.query('begin');
      try {
        const result = await work(tx);
        await tx.query('commit');
        return result;
      } catch (error) {
        await tx.query('rollback').catch(() => undefined);
        throw error;
      }
    });
  }

  async bytes(): Promise<number> {
    const [row] = await this.query<{ bytes: number }>('select pg_database_size(current_database())::float8 as bytes');
    return row?.bytes ?? 0;
  }

  /** Fails unless pgvector computes and the database takes writes. Nothing is changed. */
  async probe(): Promise<void> {
    await this.query(`select '[1,2]'::vector <#> '[3,4]', pg_current_xact_id()::text`);
  }

  async close(): Promise<void> {
    await this.pool.end();
    await this.options.afterClose?.();
  }

  private async withConnection<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    this.statements++;
    const client = await this.pool.connect().catch((error) => this.fail(error));
    // Without a listener, a connection lost between two statements would be an uncaught exception.
    const ignore = (): void => undefined;
    client.on('error', ignore);
    try {
      return await work({
        query: async <Row>(text: string, params?: unknown[]): Promise<Row[]> =>
          (await client.query(text, params).catch((error) => this.fail(error))).rows,
      });
    } finally {
      client.off('error', ignore);
      client.release();
    }
  }

  private fail(error: unknown): never {
    if (isDamage(error)) {
      this.options.onDamage?.(error);
      throw new FoveaError('unavailable', `The database is damaged: ${messageOf(error)}`, { cause: error });
    }
    throw explained(error);
  }
}

/** data_corrupted, index_corrupted, and undefined_file for a table whose file is gone. */
function isDamage(error: unknown): boolean {
  const code = systemCodeOf(error);
  return code === 'XX001' || code === 'XX002' || (code === '58P01' && /"(base|global)\//.test(messageOf(error)));
}

/** Connection failures, shutdowns, too many connections, serialization failures and deadlocks. */
const UNAVAILABLE =
  /^(08...|57P0[123]|53300|40001|40P01|E(CONN\w+|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH))$/;

function explained(error: unknown): unknown {
  const code = systemCodeOf(error) ?? '';
  const message = messageOf(error);
  const options = { cause: error };
  if (error instanceof FoveaError) return error;
  if (code === '53100') return new FoveaError('storage', `The database's disk is full: ${message}`, options);
  if (code === '28P01' || code === '28000' || code === '3D000' || message.startsWith('SASL')) {
    return new FoveaError('refused', `Postgres refused the connection: ${message}. Check FOVEA_DATABASE_URL.`, options);
  }
  if (UNAVAILABLE.test(code) || /Connection terminated|not queryable|timeout exceeded when trying/.test(message)) {
    return new FoveaError('unavailable', `The database is unavailable: ${message}`, options);
  }
  return error;
}
