import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { PROXY_VARIABLES, type Proxies, proxiesIn } from '../common/proxy.js';
import { expandHome } from '../common/roots.js';
import type { Home } from './home.js';
import { DEFAULT_MODEL, hasFormerDefault, SMALL_MODEL } from './models.js';
import { SettingSources } from './sources.js';

/** Settings that travel with each call, so that a change needs no restart. */
export interface CallSettings {
  embeddingTimeoutMs: number;
  codeSearchTimeoutMs: number;
  findMemoryRetries: number;
  codeSearchRetries: number;
  searchIntent: boolean;
  dedup: boolean;
  autoExtractEntities: boolean;
  consolidation: boolean;
  org?: string;
  hookTemplate?: string;
  llm: LlmSettings;
}

export interface LlmSettings {
  /** Absent when no text may go to an LLM. */
  provider?: string;
  model?: string;
  baseUrl?: string;
  apiKey?: string;
  /** For one question, with its retries. */
  timeoutMs: number;
  /** How many requests one tool call may send. */
  maxCalls: number;
  proxies?: Proxies;
}

/** Settings on which a client must agree with the daemon, by variable. One it leaves unset agrees with anything. */
export interface PinnedSettings {
  FOVEA_DATABASE_URL?: string;
  FOVEA_EMBEDDING_MODEL?: string;
  FOVEA_SHARED_PROJECTS?: string;
}

export interface DaemonSettings {
  pinned: PinnedSettings & { FOVEA_EMBEDDING_MODEL: string };
  modelDir: string;
  /** The model is the former default, and answers only until the home has moved to today's. */
  isModelOutgoing: boolean;
  idleMs: number;
  proxies: Proxies;
}

export function readCallSettings(home: Home, env: NodeJS.ProcessEnv = process.env): CallSettings {
  const sources = new SettingSources(home.config, env);
  return {
    embeddingTimeoutMs: sources.milliseconds('EMBEDDING_TIMEOUT', 60),
    codeSearchTimeoutMs: sources.milliseconds('CODE_SEARCH_TIMEOUT', 60),
    findMemoryRetries: sources.count('FIND_MEMORY_RETRIES', 2),
    codeSearchRetries: sources.count('CODE_SEARCH_RETRIES', 2),
    searchIntent: sources.flag('SEARCH_INTENT_ENABLED', true),
    dedup: sources.flag('DEDUP_ENABLED', true),
    autoExtractEntities: sources.flag('AUTO_EXTRACT_ENTITIES', false),
    consolidation: sources.flag('CONSOLIDATION_ENABLED', false),
    org: sources.text('ORG'),
    hookTemplate: sources.text('HOOK_TEMPLATE'),
    llm: readLlmSettings(sources, env),
  };
}

function readLlmSettings(sources: SettingSources, env: NodeJS.ProcessEnv): LlmSettings {
  const provider = sources.text('LLM_PROVIDER')?.toLowerCase();
  const baseUrl = sources.text('LLM_BASE_URL');
  // A vendor's usual variable is read only for that vendor's own server.
  const vendorKey = provider && !baseUrl ? env[`${provider.toUpperCase()}_API_KEY`]?.trim() : undefined;
  return {
    provider: provider === 'none' ? undefined : provider,
    model: sources.text('LLM_MODEL'),
    baseUrl,
    apiKey: sources.text('LLM_API_KEY') ?? (vendorKey || undefined),
    timeoutMs: sources.milliseconds('LLM_TIMEOUT', 120),
    maxCalls: sources.count('LLM_MAX_CALLS', 100),
    proxies: readProxies(sources, env),
  };
}

/** Fovea's own settings go before the machine's usual variables, which some hosts strip. */
function readProxies(sources: SettingSources, env: NodeJS.ProcessEnv): Proxies {
  const own = Object.fromEntries(PROXY_VARIABLES.map((name) => [name, sources.text(name)]));
  return { ...proxiesIn(env), ...proxiesIn(own) };
}

export function readPinnedSettings(home: Pick<Home, 'config'>, env: NodeJS.ProcessEnv = process.env): PinnedSettings {
  const sources = new SettingSources(home.config, env);
  const model = sources.find('EMBEDDING_MODEL');
  return {
    FOVEA_DATABASE_URL: sources.text('DATABASE_URL'),
    FOVEA_EMBEDDING_MODEL: model && modelName(model.value, model.base),
    FOVEA_SHARED_PROJECTS: sources.text('SHARED_PROJECTS')?.replace(/\s*,\s*/g, ','),
  };
}

export function readDaemonSettings(home: Home, env: NodeJS.ProcessEnv = process.env): DaemonSettings {
  const sources = new SettingSources(home.config, env);
  const pinned = readPinnedSettings(home, env);
  const chosenDir = sources.find('MODEL_DIR');
  const modelDir = chosenDir ? resolve(chosenDir.base, expandHome(chosenDir.value)) : join(home.dir, 'models');
  const isModelOutgoing = !pinned.FOVEA_EMBEDDING_MODEL && hasFormerDefault(home, modelDir);
  const model = pinned.FOVEA_EMBEDDING_MODEL ?? (isModelOutgoing ? SMALL_MODEL : DEFAULT_MODEL);
  return {
    pinned: { ...pinned, FOVEA_EMBEDDING_MODEL: model },
    modelDir,
    isModelOutgoing,
    idleMs: sources.milliseconds('IDLE_SECONDS', 1800),
    proxies: readProxies(sources, env),
  };
}

/** A folder becomes an absolute path, since the daemon runs elsewhere. A repository name stays as it is. */
function modelName(value: string, base: string): string {
  const path = resolve(base, expandHome(value));
  return isAbsolute(value) || /^[.~]/.test(value) || existsSync(join(path, 'tokenizer.json')) ? path : value;
}
