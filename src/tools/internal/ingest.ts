import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { abortable } from '../../common/async.js';
import { FoveaError } from '../../common/errors.js';
import { counted } from '../../common/text.js';
import type { MemoryContext } from '../../memory/context.js';
import { chooseEncoding } from '../../memory/exchange/read/text.js';
import { extractSessions } from '../../memory/extraction/extract.js';
import type { ExtractionSummary } from '../../memory/extraction/extractor.js';
import { countUnembedded } from '../../memory/search/listing.js';
import { type IngestCounts, Ingestion } from '../../memory/transcripts/ingest.js';
import { checkTranscript } from '../../memory/transcripts/lines.js';
import { mayVisit, projectTest, transcriptsAt } from '../../memory/transcripts/locate.js';
import { isDatabase } from '../../memory/transcripts/opencode-database.js';
import { TRANSCRIPT_FORMATS } from '../../model/transcript-formats.js';
import { requireEmbedder } from '../admin/indexing.js';
import { type Call, defineTool } from '../framework/tool.js';

const POLL_MS = 100;

interface Ingested extends IngestCounts, Partial<Omit<ExtractionSummary, 'added' | 'notes'>> {
  extracted?: number;
}

async function awaitVectors(context: MemoryContext, call: Call): Promise<void> {
  const countMissing = (): number => countUnembedded(context, (facts) => context.sees(facts));
  const total = countMissing();
  for (let missing = total; missing > 0; missing = countMissing()) {
    requireEmbedder(call);
    call.progress({ phase: 'Embedding', done: Math.max(0, total - missing), total });
    await abortable(sleep(POLL_MS), call.signal);
  }
}

export const ingest = defineTool({
  name: 'ingest',
  description: "Store the conversations at `paths`. With `ownOnly`, they are the hosts' folders of all projects.",
  toolsets: 'internal',
  effect: 'writes',
  input: z.object({
    paths: z.array(z.string()),
    ownOnly: z.boolean().default(false),
    format: z.enum(TRANSCRIPT_FORMATS).optional(),
    encoding: z.string().optional(),
    extract: z.boolean().default(false),
    wait: z.enum(['keywords', 'vectors']).default('keywords'),
  }),
  example: { paths: ['/home/me/chat.jsonl'] },
  async run({ paths, ownOnly, format, encoding: label, extract, wait }, call): Promise<Ingested> {
    const encoding = chooseEncoding(label);
    if (wait === 'vectors') {
      call.services.embedder.warmUp();
      requireEmbedder(call);
    }
    const context = await call.services.memories.open(call);
    const ingestion = new Ingestion(context);
    if (!context.workspace.repository) {
      const problem = `${call.root} is not a project`;
      if (ownOnly) throw new FoveaError('refused', `${problem}. Run this in one, or name the files to read.`);
      ingestion.report(`${problem}, so the conversations go to the user domain.`);
    }
    let files: string[] = [];
    for (const path of ownOnly ? paths.filter(existsSync) : paths) {
      const found = await transcriptsAt(path);
      if (found.length === 0 && !ownOnly) ingestion.report(`${path} holds no .jsonl files, nor other transcripts.`);
      files = files.concat(found);
    }
    // A host's own files are UTF-8, and a damaged one must not hold up the rest.
    if (!ownOnly)
      for (const file of files) if (!(await isDatabase(file))) await checkTranscript(file, encoding, call.signal);
    const isOwn = ownOnly ? projectTest(call.root) : undefined;
    for (const [done, file] of files.entries()) {
      if (files.length > 1) call.progress({ phase: 'Reading conversations', done, total: files.length });
      if (!isOwn || (await mayVisit(file, isOwn, call.signal))) await ingestion.read(file, { format, encoding, isOwn });
    }
    const counts = await ingestion.finish();
    if (ownOnly && counts.sessions === 0) {
      counts.notes.push(`No conversation in ${call.root} was found under ${paths.join(', ')}.`);
    }
    const extraction = extract ? await extractSessions(context, ingestion.sessionIds, call.progress) : undefined;
    if (wait === 'vectors') await awaitVectors(context, call);
    if (!extraction) return counts;
    const { added: extracted, notes, ...how } = extraction;
    return { ...counts, extracted, ...how, notes: [...notes, ...counts.notes] };
  },
  render({ sessions, added, skipped, extracted }): string {
    const rest = skipped > 0 ? `, and skipped ${skipped.toLocaleString('en-US')} already stored or forgotten` : '';
    const facts = extracted === undefined ? '' : ` Extracted ${counted(extracted, 'new fact')}.`;
    return `Read ${counted(sessions, 'conversation')}: added ${counted(added, 'turn')}${rest}.${facts}`;
  },
});
