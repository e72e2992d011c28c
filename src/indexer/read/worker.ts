// A parser thread: turns one file into the record that is stored. Nothing here knows of any other file.

import { messageOf } from '../../common/errors.js';
import { type Definition, isField } from '../../model/code.js';
import { isProse, roleOf } from '../../model/file-roles.js';
import { MASK, maskSource } from '../../redaction/source.js';
import type { FileRecord } from '../../store/code/file-columns.js';
import { PARSE_TIMEOUT_MS, UNPARSED_REMARK } from '../index/limits.js';
import { grammarFor } from '../parse/languages.js';
import { type ParsedFile, parseSource } from '../parse/parse-source.js';
import { isConfigFile } from '../resolve/binder.js';
import { chunkFile } from './chunks.js';
import { invalidTextRemark } from './invalid-text.js';
import { type Offer, offerOf } from './offer.js';
import { skippedRecord } from './probe.js';
import { type SkipReason, skipByContent } from './skip.js';
import { linesOf, readSourceFile } from './source-file.js';
import { outlineText, textLanguage } from './text-outline.js';

export { probe } from './probe.js';
export { scan } from './scan.js';

export interface ReadTask {
  root: string;
  path: string;
  format: string;
  encoding?: string;
  /** The hash of the indexed version, which need not be parsed again. */
  knownHash?: string;
  /** Set after the parser took its thread down, to say how. The file is then read as plain text. */
  parserFailure?: string;
}

export interface OutlineTask {
  path: string;
  text: string;
}

export type ReadResult =
  | { outcome: 'gone' }
  | { outcome: 'unchanged'; stamp: string; modifiedAt: number }
  | { outcome: 'read'; record: FileRecord; offer?: Offer };

export default async function read(task: ReadTask): Promise<ReadResult> {
  const { root, path, format, encoding, knownHash, parserFailure } = task;
  const source = readSourceFile(root, path, encoding);
  if (!source) return { outcome: 'gone' };
  const { stamp, modifiedAt } = source;
  const contentHash = source.skipReason ?? source.hash;
  if (contentHash === knownHash) return { outcome: 'unchanged', stamp, modifiedAt };

  const version = { path, stamp, modifiedAt, contentHash, format };
  const skipped = (reason: SkipReason): ReadResult => ({ outcome: 'read', record: skippedRecord(version, reason) });
  if (source.skipReason) return skipped(source.skipReason);

  const { unmasked, invalidIn } = source;
  const text = maskSource(path, unmasked);
  const lines = linesOf(text);
  const language = grammarFor(path, text)?.language ?? textLanguage(path);
  const skipReason = skipByContent(text, lines, isProse(language));
  if (skipReason) return skipped(skipReason);

  const { parsed, remark } = parserFailure ? asPlainText(parserFailure) : await tryParsing(path, text);
  const definitions = parsed?.definitions ?? outlineText(path, language, lines);
  const role = roleOf(path, language, text.slice(0, 1000));
  const { chunks, digests } = chunkFile(
    path,
    role,
    lines,
    definitions.filter((each) => !isField(each)),
  );
  const remarks = [
    invalidIn && invalidTextRemark(invalidIn),
    remark,
    text !== unmasked && `Secrets in it are masked as ${MASK}.`,
  ];
  const record: FileRecord = {
    ...version,
    skipReason: null,
    language,
    role,
    remark: remarks.filter(Boolean).join(' ') || null,
    config: isConfigFile(path) ? JSON.stringify(text) : null,
    definitions: JSON.stringify(definitions),
    chunks: JSON.stringify(chunks),
    surface: parsed?.links ? JSON.stringify(parsed.links.surface) : null,
    uses: parsed?.links ? JSON.stringify(parsed.links.uses) : null,
    digests: JSON.stringify(digests),
    vectorKeys: Object.keys(digests),
  };
  return { outcome: 'read', record, offer: parsed?.links && offerOf(path, definitions, parsed.links.surface) };
}

/** The definitions in a text that is not on disk, such as a file's committed version. Undefined if parsing failed. */
export async function outline({ path, text }: OutlineTask): Promise<Definition[] | undefined> {
  const { parsed, remark } = await tryParsing(path, text);
  return parsed?.definitions ?? (remark ? undefined : []);
}

interface Attempt {
  parsed?: ParsedFile;
  remark: string | null;
}

function asPlainText(cause: string): Attempt {
  return { remark: `${UNPARSED_REMARK}: ${cause}` };
}

async function tryParsing(path: string, text: string): Promise<Attempt> {
  try {
    const parsed = await parseSource(path, text, { timeoutMs: PARSE_TIMEOUT_MS });
    return {
      parsed,
      remark: parsed?.hasErrors ? 'Part of it could not be parsed; that part is indexed as text.' : null,
    };
  } catch (error) {
    // A trap leaves the WebAssembly heap in an unknown state, so the pool must replace this thread.
    if (error instanceof Error && error.name === 'RuntimeError') process.exit(1);
    return asPlainText(messageOf(error));
  }
}
