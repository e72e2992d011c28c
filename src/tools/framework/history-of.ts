import { isTooBroad, worktreeAround } from '../../common/roots.js';
import { type History, historyOf } from '../../history/history.js';
import type { Call } from './tool.js';

/** The history of a folder that is indexed already. */
export async function indexedHistory({ services: { projects } }: Call, root: string): Promise<History | undefined> {
  return (await projects.roots()).includes(root) ? historyOf(projects.open(root)) : undefined;
}

/** For the memory tools, which index a repository on first use but leave any other folder alone. */
export async function historyAt(call: Call, root: string): Promise<History | undefined> {
  if (isTooBroad(root)) return undefined;
  return worktreeAround(root) ? historyOf(call.services.projects.open(root)) : indexedHistory(call, root);
}
