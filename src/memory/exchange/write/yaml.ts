// The yaml package loses the spaces of some strings, such as " \n". Text is left bare here only where that is plainly
// safe; the rest is written as JSON, which is YAML too.
import type { Pages } from './text.js';

const PLAIN = /^\p{L}[\p{L}\p{N} .,;()/_+=?!'-]*(?<! )$/u;
/** Many readers still follow YAML 1.1, where these are not text. */
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null|e[+-]?\d+)$/i;
const BLOCK = /^(?!\s)(?:[^\p{C}\u2028\u2029]|\n)+(?<!\s)$/u;
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

export async function* writeYaml(pages: Pages): AsyncGenerator<string> {
  let isEmpty = true;
  for await (const page of pages) {
    isEmpty &&= page.length === 0;
    yield page.map(item).join('');
  }
  if (isEmpty) yield '[]\n';
}

function item(memory: object): string {
  const fields = Object.entries(memory).filter(([, value]) => value !== undefined);
  return `- ${fields.map(([name, value]) => `${name}: ${scalar(value)}`).join('\n  ')}\n`;
}

function scalar(value: unknown): string {
  if (typeof value === 'string') {
    if (PLAIN.test(value) && !KEYWORD.test(value)) return value;
    if (value.includes('\n') && BLOCK.test(value)) return `|-\n${value.replace(/^(?=.)/gm, '    ')}`;
  }
  return JSON.stringify(value).replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
