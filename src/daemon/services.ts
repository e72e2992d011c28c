import { join } from 'node:path';
import type { Activity } from '../common/activity.js';
import type { Log } from '../common/log.js';
import { EmbeddingSupervisor } from '../embedding-server/supervisor.js';
import { Projects } from '../indexer/projects.js';
import { DailyConsolidation } from '../memory/consolidation/daily.js';
import { Memories } from '../memory/memories.js';
import { Background } from '../recall/background.js';
import { Hooks } from '../recall/hooks.js';
import type { Home } from '../settings/home.js';
import { homeIdOf } from '../settings/home-id.js';
import { settleModel } from '../settings/models.js';
import type { DaemonSettings } from '../settings/settings.js';
import type { Store } from '../store/engine/store.js';
import { dispatch } from '../tools/dispatch.js';
import type { Services } from '../tools/framework/tool.js';
import { ModelMove } from './model-move.js';
import { Rest } from './rest.js';
import type { CallHandler } from './server.js';

export interface Foundation {
  home: Home;
  settings: DaemonSettings;
  log: Log;
  store: Store;
  activity: Activity;
  /** Ends the daemon, so that its clients start a new one. */
  restart?(reason: string): void;
}

export interface RunningServices {
  services: Services;
  handle: CallHandler;
  rest: Rest;
  close(): Promise<void>;
}

/** Wires up everything that the tools use. Nothing here waits for the database or the model. */
export function startServices({ home, settings, log, store, activity, restart }: Foundation): RunningServices {
  if (!settings.isModelOutgoing) settleModel(home);
  const embedding = {
    model: settings.pinned.FOVEA_EMBEDDING_MODEL,
    modelDir: settings.modelDir,
    stopMarkerPath: join(home.dir, 'embedding.stopped'),
    log,
    env: settings.proxies,
  };
  const embedder = new EmbeddingSupervisor(embedding);
  const isShared = (root: string): Promise<boolean> => memories.repositories.isShared(root);
  const projects = new Projects({
    homeDir: home.dir,
    homeId: homeIdOf(home),
    store,
    embedder,
    activity,
    log,
    isShared,
  });
  const sharedProjects = settings.pinned.FOVEA_SHARED_PROJECTS;
  const memories = new Memories({ homeDir: home.dir, store, embedder, projects, activity, log, sharedProjects });
  const hooks = new Hooks(new Background(home, memories, activity, log), settings.pinned.FOVEA_DATABASE_URL);
  const daily = new DailyConsolidation(home.dir, memories, activity);
  memories.start();
  hooks.start();
  const services: Services = { home, log, store, embedder, projects, memories, hooks };
  const move = settings.isModelOutgoing ? new ModelMove(services, embedding, activity, restart) : undefined;
  const rest = new Rest(services);
  return {
    services,
    rest,
    handle: async (message, signal, progress) => {
      const { root, settings, idempotencyKey, actor, format } = message;
      rest.noteCall(message);
      const answer = dispatch(message, {
        services,
        root,
        settings,
        idempotencyKey,
        actor,
        format,
        signal,
        progress,
      });
      move?.waitFor(message, answer);
      const reply = await answer;
      void daily.runIfDue(message);
      return reply;
    },
    close: async () => {
      rest.close();
      await move?.close();
      await daily.close();
      await hooks.close();
      await projects.close();
      await memories.close();
      await embedder.close();
    },
  };
}
