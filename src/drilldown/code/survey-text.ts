// The text of code_map's lists: entry points, environment variables and unused code.

import { idSuffix } from '../../code/lookup/refs.js';
import type { EntryRef } from '../../code/survey/entries.js';
import type { EnvVariable } from '../../code/survey/env.js';
import { clip, counted, someOf } from '../../common/text.js';
import type { Ref } from '../../model/code.js';
import type { EntryType } from '../../model/entries.js';
import { type Budget, largestFitting } from '../budget.js';
import { nameOf } from './trace-tree.js';

const READS_SHOWN = 3;
const MAX_SIGNATURE_LENGTH = 110;
const NOUNS: Record<EntryType, string> = {
  route: 'route',
  command: 'command',
  event: 'event handler',
  job: 'job',
  rpc: 'procedure',
};

export type Listing =
  | { view: 'entries'; counts: Record<EntryType, number>; entries: EntryRef[] }
  | { view: 'env'; variables: EnvVariable[] }
  | { view: 'unused'; unused: (Ref & { signature: string })[] };

export type Survey = Listing & {
  root: string;
  path: string;
  total: number;
  nextOffset: number | null;
  partial: boolean;
  notes: string[];
};

/** Each item's line, under a heading that it shares with its neighbours. */
function rowsOf(survey: Survey): [heading: string, line: string][] {
  if (survey.view === 'env')
    return survey.variables.map(({ name, reads }) => {
      const places = reads.map(({ path, line }) => `${path}:${line}`);
      return ['', `${name}  ${someOf(places, READS_SHOWN)}`];
    });
  if (survey.view === 'unused')
    return survey.unused.map((each) => {
      const owner = each.kind === 'method' ? ` (in ${each.qualifiedName.slice(0, -each.name.length - 1)})` : '';
      return [
        each.path,
        `  ${each.startLine}: ${clip(each.signature || each.name, MAX_SIGNATURE_LENGTH)}${owner}${idSuffix(each)}`,
      ];
    });
  return survey.entries.map(({ path, startLine, label, handlers }) => {
    const names = handlers.map((each) =>
      each.path === path && each.kind !== 'module' ? each.qualifiedName : nameOf(each).replace(/-\d+$/, ''),
    );
    return [path, `  ${startLine}: ${label}${names.length > 0 ? ` → ${someOf(names, 2)}` : ''}`];
  });
}

function titleOf(survey: Survey): string {
  const { root, path, total } = survey;
  const where = `${path ? `${path} in ` : ''}${root}`;
  if (survey.partial && total === 0) return `Nothing is known of ${where} yet, since the index is incomplete.`;
  if (survey.view === 'env') return `Environment variables read in ${where}: ${total || 'none found'}.`;
  if (survey.view === 'unused')
    return total === 0
      ? `Nothing in ${where} is known to be unused.`
      : `Unused in ${where}: ${counted(total, 'definition')} with no use and no mention. A name put together at run time, or another repository, could still reach one.`;
  const counts = Object.entries(survey.counts).flatMap(([type, count]) =>
    count > 0 ? counted(count, NOUNS[type as EntryType]) : [],
  );
  return `Entry points of ${where}: ${counts.join(', ') || 'none found. Only known frameworks are read'}.`;
}

export function renderSurvey(survey: Survey, offset: number, budget: Budget, audience: 'agent' | 'person'): string {
  const rows = rowsOf(survey);
  const render = (shown: number): string => {
    const lines = rows
      .slice(0, shown)
      .flatMap(([heading, line], at) => (heading === (rows[at - 1]?.[0] ?? '') ? line : [heading, line]));
    const next = offset + shown;
    const how = audience === 'agent' ? `offset ${next}, or narrow it with path or query` : `--offset ${next}`;
    const more = next < survey.total ? [`${survey.total - next} more: pass ${how}.`] : [];
    return [titleOf(survey), ...lines, ...more].join('\n');
  };
  return render(largestFitting(Math.min(1, rows.length), rows.length, budget, render));
}
