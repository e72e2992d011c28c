import { stringify } from 'csv-stringify/sync';
import { counted, oneLine } from '../../../common/text.js';
import { guardFormula } from '../../../memory/exchange/formula-guard.js';

type Row = readonly unknown[];

const textOf = (value: unknown): string =>
  typeof value === 'object' && value ? JSON.stringify(value) : String(value ?? '');

export function asTable(names: readonly string[], rows: readonly Row[]): string {
  const lines = [names, ...rows].map((row) => row.map((value) => oneLine(textOf(value))));
  const widths = names.map((_, column) => lines.reduce((most, line) => Math.max(most, line[column]?.length ?? 0), 0));
  const ruled = lines.toSpliced(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  const padded = ruled.map((line) => line.map((cell, column) => cell.padEnd(widths[column] as number)).join('  '));
  return [...padded.map((line) => line.trimEnd()), `(${counted(rows.length, 'row')})`].join('\n');
}

export function asCsv(names: readonly string[], rows: readonly Row[]): string {
  const cellOf = (value: unknown): string => (typeof value === 'string' ? guardFormula(value) : textOf(value));
  return stringify(
    [names, ...rows].map((row) => row.map(cellOf)),
    { eof: false },
  );
}

/** A join often has two columns of one name. The second becomes `name_2`. */
export function asJson(names: readonly string[], rows: readonly Row[]): string {
  const keys = names.map((name, at) => {
    const earlier = names.slice(0, at).filter((other) => other === name).length;
    return earlier === 0 ? name : `${name}_${earlier + 1}`;
  });
  return JSON.stringify(rows.map((row) => Object.fromEntries(keys.map((key, at) => [key, row[at]]))));
}
