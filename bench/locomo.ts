// Recall of conversation turns on LoCoMo (Maharana and others, 2024), through the daemon and with no LLM.
// Usage: npx tsx bench/locomo.ts LOCOMO.json [HOME]   A given HOME is kept, so that a second run embeds nothing.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BenchHome } from './support/daemon.js';
import { mean } from './support/statistics.js';

interface Sample {
  sample_id: string;
  conversation: Record<string, string | { speaker: string; dia_id: string; text: string; blip_caption?: string }[]>;
  qa: { question: string; evidence?: string[] }[];
}

interface Message {
  session: string;
  id: string;
  speaker: string;
  time: string;
  text: string;
}

interface Recall {
  turns: number;
  sessions: number;
}

function messagesOf({ conversation }: Sample): Message[] {
  return Object.entries(conversation).flatMap(([session, turns]) =>
    /^session_\d+$/.test(session) && Array.isArray(turns)
      ? turns.map(({ speaker, dia_id: id, text, blip_caption: photo }) => ({
          session,
          id,
          speaker,
          time: String(conversation[`${session}_date_time`]),
          text: photo ? `${text} [photo: ${photo}]` : text,
        }))
      : [],
  );
}

function shareFound(wanted: readonly unknown[], ranked: readonly unknown[], count: number): number {
  const first = [...new Set(ranked)].slice(0, count);
  return mean([...new Set(wanted)].map((item) => Number(first.includes(item))));
}

async function measure(home: BenchHome, sample: Sample): Promise<Recall[]> {
  const root = join(home.dir, 'conversations', sample.sample_id);
  const messages = messagesOf(sample);
  mkdirSync(root, { recursive: true });
  writeFileSync(`${root}.jsonl`, messages.map((message) => `${JSON.stringify(message)}\n`).join(''));
  const { notes } = await home.cli<{ notes: string[] }>('ingest', `${root}.jsonl`, '--root', root, '--wait', 'vectors');
  if (notes.length > 0) throw new Error(notes.join('\n'));

  const sessionOf = new Map(messages.map(({ id, session }) => [id, session]));
  const mcp = await home.mcp(root);
  const recalls: Recall[] = [];
  for (const { question, evidence = [] } of sample.qa) {
    const turns = (evidence.join(' ').match(/D\d+:\d+/g) ?? []).filter((id) => sessionOf.has(id));
    if (turns.length === 0) continue;
    const args = { query: question, limit: 50, threshold: 0 };
    const { results } = await mcp.json<{ results: { messageId: string }[] }>('find_memory', args);
    const found = results.map(({ messageId }) => messageId);
    const sessions = (ids: string[]): unknown[] => ids.map((id) => sessionOf.get(id));
    recalls.push({ turns: shareFound(turns, found, 10), sessions: shareFound(sessions(turns), sessions(found), 5) });
  }
  await mcp.client.close();
  return recalls;
}

function report(name: string, recalls: readonly Recall[]): void {
  const average = (key: keyof Recall): string => mean(recalls.map((recall) => recall[key])).toFixed(3);
  console.log(
    `${name}: ${recalls.length} questions, turn recall at 10 ${average('turns')}, session recall at 5 ${average('sessions')}`,
  );
}

const [file, keptHome] = process.argv.slice(2);
if (!file) throw new Error('Usage: npx tsx bench/locomo.ts LOCOMO.json [HOME]');
const home = new BenchHome(keptHome);
try {
  const all: Recall[] = [];
  for (const sample of JSON.parse(readFileSync(file, 'utf8')) as Sample[]) {
    const recalls = await measure(home, sample);
    report(sample.sample_id, recalls);
    all.push(...recalls);
  }
  report('all', all);
} finally {
  await home.dispose();
}
