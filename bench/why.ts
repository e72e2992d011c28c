// "Why is this so?" on real histories, beside git, and what reading a history costs. The code is not embedded.
// Usage: npx tsx bench/why.ts CHECKOUTS [HOME]   CHECKOUTS holds clones named flask, libuv or django.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { placesCalled } from '../src/code/lookup/names.js';
import { EmbeddingSupervisor } from '../src/embedding-server/supervisor.js';
import { mostTelling } from '../src/history/about-code.js';
import { type History, historyOf } from '../src/history/history.js';
import { findingsForTask } from '../src/history/search/for-task.js';
import { meaningFor } from '../src/history/search/meaning.js';
import { searchHistory } from '../src/history/search/search.js';
import { COMMIT_KINDS, DOCUMENT_KINDS } from '../src/model/history.js';
import { MODEL, MODEL_DIR } from '../test/support/model.js';
import { silentLog } from '../test/support/postgres.js';
import { git, tempFolder } from '../test/support/sandbox.js';
import { openServices } from './support/ranking-cases.js';
import { UNRELATED_PROMPTS } from './support/unrelated-prompts.js';
import { WHY_QUESTIONS, type WhyQuestion } from './support/why-questions.js';

const PATIENCE_MS = 120_000;
const SHOWN = 6;

const [checkouts, homeDir = tempFolder()] = process.argv.slice(2);
if (!checkouts) throw new Error('Usage: npx tsx bench/why.ts CHECKOUTS [HOME]');
const services = openServices(homeDir);
await services.embedder.stop();
const model = process.env.FOVEA_EMBEDDING_MODEL ?? MODEL;
const embedder = new EmbeddingSupervisor({
  model,
  modelDir: MODEL_DIR,
  stopMarkerPath: join(homeDir, 'never'),
  log: silentLog,
});

/** For each way of asking, the commits that it lists, in its order. */
async function answers(
  history: History,
  { path, name, question, keyword }: WhyQuestion,
): Promise<Record<string, string[]>> {
  const { project, commits } = history;
  const [place] = placesCalled(project, name, ({ file }) => file.path === path);
  if (!place) throw new Error(`${path} has no ${name}`);
  const { startLine, endLine } = place.definition;
  const hashesIn = (...args: string[]): string[] => [...new Set(git(project.root, ...args).match(/^[0-9a-f]{40}/gm))];
  const meaning = await meaningFor(embedder, question, PATIENCE_MS);
  const { findings } = await searchHistory(history, {
    text: question,
    wanted: 10,
    commitKinds: COMMIT_KINDS,
    documentKinds: DOCUMENT_KINDS,
    meaning: { ...meaning, count: 12, patienceMs: PATIENCE_MS },
    patienceMs: PATIENCE_MS,
  });
  const unasked = await findingsForTask(history, question, meaning, PATIENCE_MS);
  const idsOf = (found: typeof findings): string[] =>
    found.map((each) => ('commit' in each ? each.commit.commit : each.passage.id));
  return {
    find_memory: idsOf(findings.filter(({ score }) => score >= 0.25).slice(0, 10)),
    'prompt hook': idsOf(unasked.findings),
    drill_down: mostTelling(await commits.ofLines(path, place.definition), SHOWN).map(({ commit }) => commit),
    'git log --grep': hashesIn('log', '--format=%H', '-i', `--grep=${keyword}`),
    'git blame -L': hashesIn('blame', '-l', '--root', `-L${startLine},${endLine}`, path),
  };
}

const results: Record<string, { rank: number; listed: number }[]> = {};
try {
  for (const repository of readdirSync(checkouts).filter((name) =>
    WHY_QUESTIONS.some((each) => each.repository === name),
  )) {
    const history = historyOf(services.projects.open(resolve(checkouts, repository)));
    await history.project.settled();
    const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
    await history.catchUp();
    const { user, system } = process.cpuUsage(cpuBefore);
    const cost = `${((performance.now() - startedAt) / 1000).toFixed(1)} s, with ${((user + system) / 1e6).toFixed(1)} s of CPU besides git's`;
    console.log(`${repository}: read ${history.commits.log.size} commits in ${cost}`);
    for (const question of WHY_QUESTIONS.filter((each) => each.repository === repository)) {
      const ranks = Object.entries(await answers(history, question)).map(([way, hashes]) => {
        const rank = hashes.findIndex((hash) => hash.startsWith(question.commit)) + 1;
        results[way] = [...(results[way] ?? []), { rank, listed: hashes.length }];
        return `${rank || '-'}/${hashes.length}`;
      });
      console.log(`  ${ranks.join(' ')} ${question.question}`);
    }
    let silent = 0;
    for (const prompt of UNRELATED_PROMPTS) {
      const { findings } = await findingsForTask(
        history,
        prompt,
        await meaningFor(embedder, prompt, PATIENCE_MS),
        PATIENCE_MS,
      );
      if (findings.length === 0) silent++;
    }
    console.log(`  ${silent} of ${UNRELATED_PROMPTS.length} unrelated prompts got nothing`);
  }
  for (const [way, found] of Object.entries(results)) {
    const within = (count: number): number => found.filter(({ rank }) => rank > 0 && rank <= count).length;
    const listed = found.reduce((sum, each) => sum + each.listed, 0) / found.length;
    console.log(
      `${way}: first ${within(1)}, in five ${within(5)}, listed ${within(Infinity)} of ${found.length}; ${listed.toFixed(1)} listed on average`,
    );
  }
} finally {
  await embedder.close();
  await services.close();
}
