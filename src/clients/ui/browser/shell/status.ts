import { useEffect, useLayoutEffect } from 'preact/hooks';
import type { Status } from '../../../../tools/admin/status.js';
import { type Query, useTool } from '../api.js';
import { Shared } from '../state.js';
import { stayLive, work } from './live.js';

export const status: Shared<Query<Status>> = new Shared<Query<Status>>({ isLoading: true });

export function isBusy({ index, memories, embedding }: Status): boolean {
  const canEmbed = embedding.state !== 'stopped' && embedding.state !== 'failed';
  const hasBacklog = index.vectorsPending + memories.vectorsPending > 0;
  return index.state === 'indexing' || embedding.state === 'starting' || (canEmbed && hasBacklog);
}

/** Keeps `status`, and all else on the page, current. */
export function useStatus(): Query<Status> {
  const query = useTool('status', {}, { follows: work });
  useEffect(stayLive, []);
  useLayoutEffect(() => status.set(query), [query.data, query.error]);
  return query;
}
