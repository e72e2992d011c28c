import pg from 'pg';
import { FoveaError } from '../common/errors.js';
import { Database } from './database.js';

export function openServer(url: string): Database {
  if (!/^(postgres|postgresql|socket):/.test(url)) {
    throw new FoveaError(
      'invalid_argument',
      'FOVEA_DATABASE_URL must look like postgres://user:password@host/database.',
    );
  }
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'fovea',
    max: 6,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
  });
  return new Database(pool, { kind: 'server' });
}
