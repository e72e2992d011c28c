import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { abortable } from '../../common/async.js';
import { messageOf } from '../../common/errors.js';
import { isTooBroad } from '../../common/roots.js';
import { shellCommand } from '../../common/shell.js';
import { byteSize, counted } from '../../common/text.js';
import type { EmbeddingStatus } from '../../embedding-server/embedder.js';
import { faultsOf, waitOn } from '../../indexer/reading.js';
import { probeLlm } from '../../llm/probe.js';
import { mergeNotes } from '../../memory/core/identity-notes.js';
import { countMemories } from '../../memory/search/listing.js';
import type { Check } from '../../protocol/check.js';
import { readServerFacts } from '../../store/engine/server-facts.js';
import { describeIndex, indexStatusOf } from '../admin/index-status.js';
import { downloadProgress } from '../admin/indexing.js';
import { type Call, defineTool } from '../framework/tool.js';

type Finding = Omit<Check, 'name'>;

export interface Probed {
  findings: Finding[];
  runtime: EmbeddingStatus['runtime'];
}

const POLL_MS = 100;
const INDEX_PATIENCE_MS = 15_000;
/** The first two mean the same in other words. */
const SENTENCES = ['The server stopped responding.', 'Our backend has crashed.', 'She planted tulips in spring.'];

async function probeStore(call: Call): Promise<Finding[]> {
  const { store, memories, home } = call.services;
  try {
    const db = await store.open();
    await db.probe();
    const context = await memories.open(call, { patienceMs: 0 });
    const { total } = countMemories(context);
    const holds = `${byteSize(await db.bytes())}, ${counted(total, 'memory', 'memories')} for this project`;
    const notes = [...store.notes, ...memories.ledger.notes, ...mergeNotes(context)];
    if (store.backend.isRemote) {
      const { postgresVersion, pgvectorVersion, role, warnings } = await readServerFacts(db);
      const detail = `Postgres ${postgresVersion} with pgvector ${pgvectorVersion}, as ${role}; ${holds}`;
      return [{ status: 'ok', detail }, ...[...warnings, ...notes].map(warning)];
    }
    return [{ status: 'ok', detail: `embedded Postgres, ${holds}` }, ...notes.map(warning)];
  } catch (error) {
    call.signal.throwIfAborted();
    const cause = store.backend.isRemote
      ? `Start the server, or correct FOVEA_DATABASE_URL (database_url in ${home.config})`
      : 'Put right the cause above';
    return [{ status: 'fail', detail: messageOf(error), fix: `${cause}, then: fovea daemon stop` }];
  }
}

const warning = (detail: string): Finding => ({ status: 'warn', detail });

async function probeModel(call: Call): Promise<Finding[]> {
  const { embedder } = call.services;
  embedder.warmUp();
  if (embedder.status().state === 'stopped')
    return [
      { status: 'warn', detail: 'Embedding is stopped, so searches use keywords only.', fix: 'fovea embedding start' },
    ];
  try {
    // The cause of an earlier failure may be gone.
    if (embedder.status().state === 'failed') await embedder.start();
    for (let status = embedder.status(); status.state === 'starting'; status = embedder.status()) {
      call.progress(downloadProgress(status) ?? { phase: 'Loading the model', done: 0 });
      await abortable(sleep(POLL_MS), call.signal);
    }
    const options = { timeoutMs: call.settings.embeddingTimeoutMs, retries: 0, signal: call.signal };
    const [first, ...others] = await embedder.embed(SENTENCES, {
      role: 'document',
      priority: 'interactive',
      ...options,
    });
    const [alike = 0, unlike = 0] = others.map((vector) =>
      vector.reduce((sum, value, at) => sum + value * (first?.[at] ?? 0), 0),
    );
    const { model, dimensions, runtime } = embedder.status();
    if (alike > unlike) return [{ status: 'ok', detail: `${model}, ${dimensions} dimensions, on ${runtime}` }];
    const fix = 'Choose another FOVEA_EMBEDDING_MODEL, then: fovea daemon stop';
    return [{ status: 'fail', detail: `${model} runs, but does not tell related sentences from unrelated ones.`, fix }];
  } catch (error) {
    call.signal.throwIfAborted();
    const fix = 'Check the network, HF_ENDPOINT and FOVEA_EMBEDDING_MODEL, then: fovea daemon stop';
    return [{ status: 'fail', detail: embedder.status().lastError ?? messageOf(error), fix }];
  }
}

async function probeIndex(call: Call): Promise<Finding[]> {
  if (isTooBroad(call.root)) return [{ status: 'skip', detail: `${call.root} is not a project. Run this in one.` }];
  const again = shellCommand(['fovea', 'index', call.root]);
  try {
    const project = call.services.projects.open(call.root, 0);
    await waitOn(project, project.rescan(false), call, INDEX_PATIENCE_MS);
    if (project.failure) throw project.failure.error;
    const status = indexStatusOf(project);
    const detail = describeIndex(status).replace(/^Index of /, '');
    const isEmpty = status.state === 'ready' && status.files === 0;
    const { failure } = project.feed.watcher;
    const { gaps, rules } = project.feed;
    const severity = gaps.withholds || gaps.around('') ? 'fail' : 'warn';
    const faults = faultsOf(project).map((fault): Finding => ({ status: severity, ...fault }));
    const moreWatches = process.platform === 'linux' ? 'sudo sysctl fs.inotify.max_user_watches=524288' : undefined;
    return [
      isEmpty && faults.length === 0
        ? { status: 'warn', detail, fix: 'For a file that should be there: fovea why PATH' }
        : { status: faults.length > 0 ? 'warn' : 'ok', detail },
      ...faults,
      ...rules.problems.map(warning),
      ...(failure === undefined ? [] : [{ ...warning(`Files cannot be watched: ${failure}`), fix: moreWatches }]),
    ];
  } catch (error) {
    call.signal.throwIfAborted();
    return [{ status: 'fail', detail: messageOf(error), fix: `Put right the cause above, then: ${again}` }];
  }
}

async function probeLanguageModel({ settings, signal }: Call): Promise<Finding[]> {
  const { state, detail } = await probeLlm(settings.llm, signal);
  if (state !== 'failing') return [{ status: state === 'off' ? 'skip' : 'ok', detail }];
  const start = settings.llm.provider === 'ollama' ? 'Start Ollama with "ollama serve", or correct' : 'Correct';
  return [{ status: 'fail', detail, fix: `${start} the FOVEA_LLM_ settings. To do without: unset FOVEA_LLM_PROVIDER` }];
}

const PROBES = { store: probeStore, model: probeModel, index: probeIndex, llm: probeLanguageModel };

export type ProbedPart = keyof typeof PROBES;

export const probe = defineTool({
  name: 'probe',
  description: 'Put one part of the daemon to work, and say what is wrong with it.',
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({ part: z.enum(['store', 'model', 'index', 'llm']) }),
  example: { part: 'store' },
  run: async ({ part }, call): Promise<Probed> => ({
    findings: await PROBES[part](call),
    runtime: call.services.embedder.status().runtime,
  }),
  render: ({ findings }): string => findings.map(({ detail }) => detail).join('\n'),
});
