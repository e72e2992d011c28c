// The environment variables that a project reads, and where. Only names are taken, never values.

import { pacer } from '../../common/async.js';
import { compareText, pushTo } from '../../common/collections.js';
import type { FileId, IndexedFile } from '../../indexer/index/code-index.js';
import { lineOwners } from '../../indexer/index/line-owners.js';
import { entryDataOf } from '../../indexer/parse/entries/rules.js';
import { grammarFor } from '../../indexer/parse/languages.js';
import { SourceText } from '../../indexer/parse/source-text.js';
import type { Project } from '../../indexer/project.js';
import type { Sources } from '../../indexer/reading.js';
import type { Ref } from '../../model/code.js';
import { refOf } from '../lookup/refs.js';
import { isDocumentation } from '../mentions/likelihood.js';
import { commentLines } from '../mentions/lines.js';
import { filesMentioning } from '../mentions/sought.js';

/** A file that reads a variable has one of these words. */
const WORDS = [
  'env',
  'environ',
  'getenv',
  'environment',
  'envconfig',
  'envbool',
  'envint',
  'dotenv',
  'dotenvy',
  'decouple',
  'springframework',
];
/** Config that a framework fills in: Spring, Compose, Rails, Symfony and Prisma. */
const IN_CONFIG = [
  /\$\{([A-Z][A-Z\d_]+)[:}?-]/g,
  /\bENV(?:\[|\.fetch\()["']([A-Za-z_]\w*)/g,
  /\benv\((?:\w+:)*["']?([A-Z][A-Z\d_]+)["']?\)/g,
];
const CONFIG =
  /(?:^|\/)(?:config\/.*\.ya?ml|(?:application|bootstrap)[\w-]*\.(?:ya?ml|properties)|[\w.-]*compose[\w.-]*\.ya?ml|.*\.prisma)$/;

export interface EnvVariable {
  name: string;
  /** Tests last. */
  reads: { path: string; line: number; in: Ref }[];
}

function patternsFor({ path }: IndexedFile): RegExp[] {
  const grammar = grammarFor(path);
  if (CONFIG.test(path)) return IN_CONFIG;
  return ((grammar && entryDataOf(grammar)?.env) || []).map((pattern) => new RegExp(pattern, 'g'));
}

/** By name. Those that only tests read come last. */
export async function envVariables(
  { root, index }: Project,
  sources: Sources,
  files: readonly IndexedFile[],
  signal: AbortSignal,
): Promise<EnvVariable[]> {
  const suspects = new Set<FileId>(WORDS.flatMap((word) => [...filesMentioning(index, word)]));
  const isTest = (path: string): number => Number(index.file(path)?.role === 'test');
  const wanted = files
    .filter(
      (file) =>
        (suspects.has(file.id) || CONFIG.test(file.path)) && !isDocumentation(file) && file.role !== 'generated',
    )
    .sort((a, b) => isTest(a.path) - isTest(b.path) || compareText(a.path, b.path));
  const pace = pacer();
  const reads = new Map<string, EnvVariable['reads']>();
  for (const file of wanted) {
    await pace();
    signal.throwIfAborted();
    const patterns = patternsFor(file);
    const lines = patterns.length > 0 ? (sources.lines(file) ?? []) : [];
    const source = new SourceText(lines.join('\n'));
    const matches = patterns.flatMap((pattern) => [...source.text.matchAll(pattern)]).sort((a, b) => a.index - b.index);
    if (matches.length === 0) continue;
    const outline = index.outline(file);
    const [comments, owners] = [commentLines(lines), lineOwners(outline)];
    for (const { 1: name = '', index: offset } of matches) {
      const line = source.lineAt(offset);
      const definition = outline[owners[line] ?? 0];
      const last = reads.get(name)?.at(-1);
      if (comments[line - 1] || !definition || (last?.path === file.path && last.line === line)) continue;
      pushTo(reads, name, { path: file.path, line, in: refOf(root, { file, definition }) });
    }
  }
  const onlyInTests = ({ reads: [first] }: EnvVariable): number => isTest(first?.path ?? '');
  return [...reads]
    .map(([name, each]) => ({ name, reads: each }))
    .sort((a, b) => onlyInTests(a) - onlyInTests(b) || compareText(a.name, b.name));
}
