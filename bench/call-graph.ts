// Precision and recall of call edges against compilers' answers, and the CPU time that parsing and binding take.
//
//   npm run build && npx tsx bench/call-graph.ts CORPORA LABELS [REPOSITORY...] [--misses]
//
// CORPORA holds one folder per repository. LABELS holds one REPOSITORY.tsv with the columns path, line, name,
// target_path and target_line, where a target of "-" is outside the repository. Each repository is indexed from the
// `benchmark_root` that LABELS/../code-search/repos.json gives it, if there is such a file.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseArgs } from 'node:util';
import type { Confidence, Definition, FileEdge } from '../src/model/code.js';
import { type BoundFolder, bindFolder } from './bind-folder.js';

interface Label {
  path: string;
  line: number;
  name: string;
  target?: { path: string; line: number };
}

interface Score {
  precision: number;
  recall: number;
}

function readLabels(file: string, root: string): Label[] {
  const rows = readFileSync(file, 'utf8').trim().split('\n').slice(1);
  return rows.map((row) => {
    const [path = '', line, name = '', targetPath = '', targetLine] = row.split('\t');
    const target =
      targetPath === '-' ? undefined : { path: posix.relative(root, targetPath), line: Number(targetLine) };
    return { path: posix.relative(root, path), line: Number(line), name, target };
  });
}

function edgesAt(folder: BoundFolder, { path, line, name }: Label): FileEdge[] {
  return (
    folder.files.get(path)?.edges.filter((edge) => edge.kind === 'call' && edge.line === line && edge.name === name) ??
    []
  );
}

function targetOf(folder: BoundFolder, { toPath, toKey }: FileEdge): Definition | undefined {
  return folder.files.get(toPath)?.definitions.find(({ key }) => key === toKey);
}

/** For a constructor call, the class and each of its constructors are right. */
function isRight(folder: BoundFolder, edge: FileEdge, { target }: Label): boolean {
  const found = targetOf(folder, edge);
  if (!found || !target) return false;
  const definitions = folder.files.get(target.path)?.definitions ?? [];
  const classOf = (definition: Definition): Definition | undefined => {
    if (definition.kind !== 'constructor') return definition;
    const parent = definitions[definition.parent];
    // C++ may define a constructor outside its class, and in another file.
    return parent?.kind === 'module' && definition !== found && definition.name === found.name ? found : parent;
  };
  return definitions.some(
    (wanted) =>
      wanted.nameLine === target.line &&
      (wanted === found || (wanted.kind !== found.kind && classOf(wanted) === classOf(found))),
  );
}

function score(
  folder: BoundFolder,
  labels: Label[],
  confidences: Confidence[],
  onMiss?: (label: Label, verdict: string) => void,
): Score {
  let edges = 0;
  let rightEdges = 0;
  let found = 0;
  for (const label of labels) {
    const counted = edgesAt(folder, label).filter(({ confidence }) => confidences.includes(confidence));
    const right = counted.filter((edge) => isRight(folder, edge, label)).length;
    edges += counted.length;
    rightEdges += right;
    if (right > 0) found++;
    if (right < counted.length) onMiss?.(label, 'WRONG');
    else if (label.target && right === 0) onMiss?.(label, 'MISSED');
  }
  return { precision: rightEdges / edges, recall: found / labels.filter(({ target }) => target).length };
}

function rootOf(labelsFolder: string, repository: string): string {
  const list = join(labelsFolder, '../code-search/repos.json');
  const repositories: { name: string; benchmark_root: string | null }[] = existsSync(list)
    ? JSON.parse(readFileSync(list, 'utf8'))
    : [];
  return repositories.find(({ name }) => name === repository)?.benchmark_root ?? '.';
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { misses: { type: 'boolean' } } });
const [corpora, labelsFolder, ...chosen] = positionals;
if (!corpora || !labelsFolder) throw new Error('Usage: call-graph.ts CORPORA LABELS [REPOSITORY...] [--misses]');

const all = readdirSync(labelsFolder).flatMap((name) => (name.endsWith('.tsv') ? [name.slice(0, -4)] : []));
const table: Record<string, Record<string, number>> = {};
for (const repository of chosen.length > 0 ? chosen : all) {
  const root = rootOf(labelsFolder, repository);
  const folder = await bindFolder(join(corpora, repository, root), 3);
  const labels = readLabels(join(labelsFolder, `${repository}.tsv`), root);
  const printMiss = (label: Label, verdict: string): void => {
    const code = readFileSync(join(corpora, repository, root, label.path), 'utf8')
      .split('\n')
      [label.line - 1]?.trim();
    const given = edgesAt(folder, label).map(
      (edge) => `${edge.confidence} ${edge.toPath}:${targetOf(folder, edge)?.nameLine}`,
    );
    const wanted = label.target ? `${label.target.path}:${label.target.line}` : '-';
    console.log(
      [verdict, label.name, `${label.path}:${label.line}`, code?.slice(0, 100), `wanted ${wanted}`, ...given].join(
        ' | ',
      ),
    );
  };
  const confident = score(folder, labels, ['exact', 'likely'], values.misses ? printMiss : undefined);
  const exact = score(folder, labels, ['exact']);
  table[repository] = {
    ...confident,
    'exact precision': exact.precision,
    'exact recall': exact.recall,
    'parse s/MB': folder.parseSeconds / folder.megabytes,
    'bind s/MB': folder.bindSeconds / folder.megabytes,
    'warm bind s/MB': folder.warmBindSeconds / folder.megabytes,
  };
}
const rows = Object.values(table);
table.mean = Object.fromEntries(
  Object.keys(rows[0] ?? {}).map((column) => [
    column,
    rows.reduce((sum, row) => sum + (row[column] ?? 0), 0) / rows.length,
  ]),
);
for (const row of Object.values(table))
  for (const [column, value] of Object.entries(row)) row[column] = Number(value.toFixed(3));
console.table(table);
