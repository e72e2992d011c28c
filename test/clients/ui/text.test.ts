import { expect, it } from 'vitest';
import { followLine } from '../../../src/clients/ui/browser/code/follow-line.js';
import { readFilter } from '../../../src/clients/ui/browser/memory/filter.js';
import { wordingOf } from '../../../src/clients/ui/browser/parts/wording.js';
import { parseFilter } from '../../../src/memory/core/filter-syntax.js';

it.each([
  ['The embedding server is stopped. Call embedding_start to start it.', 'The embedding server is stopped.'],
  ['It crashed. Fovea keeps trying; embedding_start tries now.', 'It crashed. Fovea keeps trying.'],
  ['These are the best 15. Raise limit, or narrow with filePattern.', 'These are the best 15.'],
  ['"find_memory" was not found in /a. Search for it with find_code_pointers.', '"find_memory" was not found in /a.'],
  ['c_abcdefghijkl no longer exists: its code was renamed, moved or deleted.', 'It was renamed, moved or deleted.'],
  ['3f9a1c07b2d4 and 4f9a1c07b2d4 disagree.', '<This memory> and <this one> disagree.'],
])('says "%s" to a person', (message, expected) => {
  const { pieces } = wordingOf(message);
  expect(pieces.map((piece) => (piece.label ? `<${piece.label}>` : piece)).join('')).toBe(expected);
});

const now = +new Date(2025, 2, 5, 12);
it.each([
  ['retry Yesterday', 'retry', { since: +new Date(2025, 2, 4), until: +new Date(2025, 2, 5) - 1 }],
  ['since:yesterday', undefined, { since: +new Date(2025, 2, 4), until: Infinity }],
  ['until:2025-03-01 NS:decisions', undefined, { until: +new Date(2025, 2, 2) - 1, namespaces: ['decisions'] }],
  ['path::join http://a.test 12:30 todo: tag:', 'path::join http://a.test 12:30 todo:', { paths: [], tagGroups: [] }],
  ['-Tag:a, tag:"two wo', undefined, { excludedTags: ['a'], tagGroups: [['two wo']] }],
])('reads the filter %s', (typed, words, filter) => {
  const { query, terms } = readFilter(typed, now);
  expect(query).toBe(words);
  expect(parseFilter(terms.join(' '), now)).toMatchObject(filter);
});

it.each([
  ['indented', 'if x:\n  a()\n  pay(1)\n  b()\npay(2)', 3],
  ['rewritten', 'a()\nc()\npay(1, 3)\nb()\npay(2)', 3],
  ['moved', 'a()\nb()\npay(2)\npay(1)', 4],
  ['deleted', 'a()\nb()\npay(2)', undefined],
])('follows a call that was %s', (_how, after, line) => {
  const excerpt = (text) => ({ lines: text.split('\n'), first: 1 });
  expect(followLine(excerpt('a()\npay(1)\nb()\npay(2)'), excerpt(after), 2, 'pay')).toBe(line);
});
