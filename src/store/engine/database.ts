import type pg from 'pg';
import { FoveaError, isTransient, messageOf } from '../../common/errors.js';
import type { Backend } from './backend.js';
import { explained, isDamage } from './database-errors.js';
import { type SqlStatement, StatementNames } from './prepared.js';

export interface Sql {
  readonly backend: Backend;
  query<Row = Record<string, unknown>>(statement: SqlStatement, params?: unknown[]): Promise<Row[]>;
  /** Set in a transaction on a server, where others may write the rows that it reads. */
  readonly hasRivals?: boolean;
}

export interface DatabaseOptions {
  backend: Backend;
  /** Where the embedded database keeps its files. */
  folder?: string;
  /** How long a statement may go unanswered. */
  replyTimeoutMs?: number;
  /** Frees what the next statement can bring back. */
  release?: () => Promise<void>;
  /** Frees what the pool does not own. */
  afterClose?: () => Promise<void>;
  /** Called when Postgres finds its own files damaged. */
  onDamage?: (error: unknown) => void;
}

export interface TransactionOptions {
  /** `set local` statements. A pooler may give the next transaction another session, so nothing is set for longer. */
  settings?: string;
  /** Lifts the limit on how long a statement may take. */
  isSlow?: boolean;
}

/** A laptop that is closed in the middle of a transaction must not keep its locks. */
const BEGIN_ON_SERVER = `begin; set local idle_in_transaction_session_timeout = '20s'`;

/** The connection was lost after the commit was sent and before it was answered. */
export class UncertainCommit extends FoveaError {
  constructor(cause: unknown) {
    super('unavailable', `The write may or may not have been saved. ${messageOf(cause)}`, { cause });
  }
}

/** Postgres, embedded or remote. The embedded one has a single connection: inside a transaction, use only `tx`. */
export class Database implements Sql {
  readonly backend: Backend;
  readonly folder: string | undefined;
  /** Queries and transactions so far, which shows whether anything has happened. */
  statements = 0;
  private readonly names = new StatementNames();

  constructor(
    private readonly pool: pg.Pool,
    private readonly options: DatabaseOptions,
  ) {
    this.backend = options.backend;
    this.folder = options.folder;
    // A connection that breaks while idle is dropped by the pool; the next query reports it if it lasts.
    pool.on('error', () => undefined);
    pool.on('connect', () => this.names.retire());
  }

  query<Row = Record<string, unknown>>(statement: SqlStatement, params?: unknown[]): Promise<Row[]> {
    return this.withConnection(false, (sql) => sql.query<Row>(statement, params));
  }

  transaction<T>(
    work: (tx: Sql) => Promise<T>,
    { settings = '', isSlow = false }: TransactionOptions = {},
  ): Promise<T> {
    const { backend } = this;
    return this.withConnection(isSlow, async ({ query }) => {
      try {
        await query(`${backend.isRemote ? BEGIN_ON_SERVER : 'begin'}; ${settings}`);
        const result = await work({ backend, query, hasRivals: backend.isShared });
        await query('commit').catch((error) => {
          throw backend.isRemote && isTransient(error) ? new UncertainCommit(error) : error;
        });
        return result;
      } catch (error) {
        await query('rollback').catch(() => undefined);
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

  async release(): Promise<void> {
    await this.options.release?.();
  }

  async close(): Promise<void> {
    await this.pool.end();
    await this.options.afterClose?.();
  }

  private async withConnection<T>(isSlow: boolean, work: (sql: Sql) => Promise<T>): Promise<T> {
    this.statements++;
    const client = await this.connect();
    // Without a listener, a connection lost between two statements would be an uncaught exception.
    const ignore = (): void => undefined;
    client.on('error', ignore);
    const limit = { query_timeout: isSlow ? undefined : this.options.replyTimeoutMs };
    // A server's connection that has failed is closed: it may still owe a reply, or be inside a transaction.
    let broken: unknown;
    const query = async <Row>(statement: SqlStatement, values?: unknown[]): Promise<Row[]> => {
      if (broken) throw broken;
      const text = typeof statement === 'string' ? statement : statement.text;
      // A server plans quickly, and a pooler in front of it may not keep a statement from one use to the next.
      const name = this.backend.isRemote ? undefined : this.names.for(statement, values);
      const result = await client.query({ name, text, values, ...limit }).catch((error) => {
        const failure = this.failure(error);
        if (this.backend.isRemote && isTransient(failure)) broken = failure;
        throw failure;
      });
      if (text === 'commit' && result.command !== 'COMMIT') throw new Error('Postgres rolled the transaction back');
      return result.rows;
    };
    try {
      return await work({ backend: this.backend, query });
    } finally {
      if (!broken) client.off('error', ignore);
      client.release(broken !== undefined);
    }
  }

  private async connect(): Promise<pg.PoolClient> {
    try {
      return await this.pool.connect();
    } catch (error) {
      throw this.failure(error);
    }
  }

  private failure(error: unknown): unknown {
    if (!isDamage(error)) return explained(error);
    this.options.onDamage?.(error);
    return new FoveaError('unavailable', `The database is damaged: ${messageOf(error)}`, { cause: error });
  }
}
