import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { allGrammars, grammarFor } from '../../../src/indexer/parse/languages.js';
import { compileQueries, imagePathOf, loadGrammar } from '../../../src/indexer/parse/load-grammar.js';
import { readFixture } from './fixtures.js';

it('the build compiles the queries of every grammar', () => {
  expect(allGrammars().filter((grammar) => !existsSync(imagePathOf(grammar)))).toEqual([]);
});

it('edited queries do not get the image of the old ones', () => {
  const grammar = grammarFor('a.py');
  expect(existsSync(imagePathOf({ ...grammar, queries: grammar.queries.slice(1) }))).toBe(false);
});

it.each(['python', 'go', 'elixir'])('an image matches what its queries do, in %s', async (name) => {
  const files = Object.entries(readFixture(name)).filter(([path]) => grammarFor(path)?.name === name);
  const grammar = grammarFor(files[0][0]);
  const { parser, query } = await loadGrammar(grammar);
  const compiled = compileQueries(parser.language, grammar);
  const tree = parser.parse(files.map(([, text]) => text).join('\n'));
  const matchesOf = (each) =>
    each
      .matches(tree.rootNode)
      .map(({ patternIndex, captures }) => [patternIndex, captures.map(({ name, node }) => [name, node.id])]);
  expect(matchesOf(compiled).length).toBeGreaterThan(50);
  expect(matchesOf(query)).toEqual(matchesOf(compiled));
  for (const part of ['captureNames', 'captureQuantifiers', 'setProperties'])
    expect(query[part]).toEqual(compiled[part]);
  tree.delete();
  compiled.delete();
});
