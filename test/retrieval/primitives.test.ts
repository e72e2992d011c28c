import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runAtOnce } from '../../src/common/steps.js';
import { clip } from '../../src/common/text.js';
import { cutToFit, fits } from '../../src/drilldown/budget.js';
import { chunkFile } from '../../src/indexer/read/chunks.js';
import { outlineText } from '../../src/indexer/read/text-outline.js';
import { roleOf } from '../../src/model/file-roles.js';
import { codeId } from '../../src/model/ids.js';
import { Best } from '../../src/retrieval/best.js';
import { KeywordIndex } from '../../src/retrieval/keyword-index.js';
import { Postings } from '../../src/retrieval/postings.js';
import { Shortlist, signsOf } from '../../src/retrieval/shortlist.js';
import { StringTable } from '../../src/retrieval/string-table.js';
import { packTerms, queryTerms, rawTokens, termsOf, tokenOf, tokensOf, wordsOf } from '../../src/retrieval/tokens.js';

const seeded = { seed: 7, numRuns: 100 };

describe('tokens', () => {
  it.each([
    ['parseHTTPHeaders2', 'parse http headers 2'],
    ['__init_URLs', 'init urls'],
    ['größeÄndern café', 'große andern cafe'],
    ['получитьДанные', 'получить данные'],
  ])('%s has the words %s', (text, words) => {
    expect(wordsOf(text).join(' ')).toBe(words);
  });

  it.each([
    ['parsing the configs', 'parseConfig'],
    ['parseconfig', 'parse_config'],
    ['用户', '验证用户身份'],
    ['户', 'get验证用户'],
  ])('of the query %s are all in %s', (query, text) => {
    expect(termsOf(text)).toEqual(expect.arrayContaining(queryTerms(query)));
  });
});

it('a keyword index scores the same after removals as one that never had those documents', () => {
  const documents = fc.array(
    fc.tuple(fc.array(fc.constantFrom(...'abcde'), { maxLength: 3000, size: 'max' }), fc.boolean()),
    { maxLength: 30, size: 'max' },
  );
  const property = fc.property(documents, (all) => {
    const [edited, fresh] = [new KeywordIndex(), new KeywordIndex()];
    all.forEach(([terms, isKept], doc) => {
      edited.add(doc, packTerms(terms));
      if (isKept) fresh.add(doc, packTerms(terms));
    });
    for (const [doc, [, isKept]] of all.entries()) if (!isKept) edited.remove(doc);
    const scores = (index) => {
      const { docs, strength } = index.match(['a', 'e'], { k1: 1.2, b: 0.75 });
      return docs.map((doc) => [doc, strength[doc]]);
    };
    expect(scores(edited)).toEqual(scores(fresh));
  });
  fc.assert(property, { ...seeded, numRuns: 15 });
});

it('postings come back whole and in order, however their lists have grown', () => {
  const entries = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), fc.nat()), { size: 'large' });
  const property = fc.property(entries, (added) => {
    const postings = new Postings();
    for (const [term, posting] of added) postings.add(postings.terms.numberOf(term), posting);
    const isKept = (posting) => posting % 5 === 0;
    runAtOnce(postings.retain(isKept));
    for (const [term, posting] of added) postings.add(postings.terms.numberOf(term), posting);
    for (const wanted of 'abcde') {
      const own = added.filter(([term]) => term === wanted).map(([, posting]) => posting);
      expect([...postings.of(wanted)]).toEqual([...own.filter(isKept), ...own]);
    }
  });
  fc.assert(property, { ...seeded, numRuns: 30 });
});

it('the best few are the start of a full sort', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: -9, max: 9 }), { size: 'medium' }),
    fc.integer({ min: 1, max: 9 }),
    (scores, count) => {
      const best = new Best(count);
      for (const [doc, score] of scores.entries()) best.offer(doc, score);
      expect(best.docs()).toEqual([...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, count));
    },
  );
  fc.assert(property, seeded);
});

it('a shortlist finds every vector by itself, also under a filter', () => {
  const components = fc.sample(fc.integer({ min: -1000, max: 1000 }), { seed: 7, numRuns: 100 * 1500 });
  const vectors = Array.from({ length: 1500 }, (_, doc) =>
    Float32Array.from(components.slice(doc * 100, doc * 100 + 100)),
  );
  const shortlist = new Shortlist();
  for (const [doc, vector] of vectors.entries()) shortlist.set(doc, signsOf(vector));
  for (let doc = 0; doc < vectors.length; doc += 13) {
    expect(shortlist.nearest(vectors[doc], 1, (other) => other % 13 === 0)).toEqual([doc]);
  }
  shortlist.delete(0);
  expect(shortlist.nearest(vectors[0], 2000)).not.toContain(0);
});

describe('Markdown', () => {
  const outline = (text) => outlineText('a.md', 'markdown', text.split('\n'));

  it('is split by heading, but not inside fences or front matter', () => {
    const text =
      '---\ntitle: x\n---\nIntro\n=====\n\n## Setup ##\n````\n```\n# no\n````\n\n### Linux\ntext\n\n## Usage\n#hashtag';
    expect(
      outline(text).map(({ qualifiedName, startLine, endLine }) => `${qualifiedName} ${startLine}-${endLine}`),
    ).toEqual(['a.md 1-17', 'Intro 4-17', 'Intro > Setup 7-14', 'Intro > Setup > Linux 13-14', 'Intro > Usage 16-17']);
  });

  it('has every line with a word in some chunk', () => {
    const line = fc.constantFrom('', '# a', '## b', '```', 'word', '---', 'x'.repeat(70).concat(' ').repeat(20));
    const property = fc.property(fc.array(line, { minLength: 1, maxLength: 200, size: 'max' }), (lines) => {
      const { chunks } = chunkFile('a.md', 'prose', lines, outline(lines.join('\n')));
      const isCovered = (number) => chunks.some(({ startLine, endLine }) => startLine <= number && number <= endLine);
      expect(lines.every((text, i) => !/\w/.test(text) || isCovered(i + 1))).toBe(true);
    });
    fc.assert(property, seeded);
  });
});

it.each([
  ['src/app.ts', 'source'],
  ['src/latest/contest.py', 'source'],
  ['src/main/java/com/example/App.java', 'source'],
  ['pkg/app_test.go', 'test'],
  ['src/jvmTest/kotlin/App.kt', 'test'],
  ['src/AppTests.cs', 'test'],
  ['examples/hello/main.rs', 'example'],
  ['types/index.d.ts', 'generated'],
])('%s is %s code', (path, role) => {
  expect(roleOf(path, 'any', '')).toBe(role);
});

it('any text can be cut to fit, and stays well formed', () => {
  const property = fc.property(
    fc.string({ unit: 'binary', maxLength: 600, size: 'max' }),
    fc.integer({ min: 1, max: 50 }),
    (text, max) => {
      const budget = { bytes: 300, lines: 5 };
      expect(fits(cutToFit(text, budget), budget)).toBe(true);
      expect(clip(text, max).length).toBeLessThanOrEqual(max);
      expect(clip(text, max).isWellFormed()).toBe(true);
    },
  );
  fc.assert(property, seeded);
});

it('the format of IDs, which agents keep, does not change', () => {
  expect(codeId('/app', 'src/a.ts', { name: 'run', key: 'method A.run' })).toMatchInlineSnapshot(`"c_v3hpcm2ssvty"`);
});

it('indexes terms as they occur just as it does packed ones', () => {
  const documents = fc.array(fc.array(fc.constantFrom('a', 'a', 'a', 'b', 'c'), { maxLength: 200, size: 'max' }));
  const check = (docs) => {
    const [packed, plain] = [new KeywordIndex(), new KeywordIndex()];
    for (const [doc, terms] of docs.entries()) {
      packed.add(doc, packTerms(terms));
      plain.addTerms(doc, terms);
    }
    const bm25 = { k1: 1.2, b: 0.5 };
    expect(plain.match(['a', 'c'], bm25)).toEqual(packed.match(['a', 'c'], bm25));
  };
  fc.assert(fc.property(documents, check), { seed: 1, numRuns: 50 });
});

it('postings stay right when their compaction is given up at any step', () => {
  const names = Array.from({ length: 3000 }, (_, n) => `t${n}`);
  for (let steps = 0, isDone = false; !isDone; steps++) {
    const postings = new Postings();
    for (const [n, name] of names.entries()) postings.add(postings.terms.numberOf(name), n);
    const compaction = postings.retain((n) => n % 2 === 0);
    for (let step = 0; step < steps; step++) isDone = compaction.next().done;
    for (const [n, name] of names.entries()) postings.add(postings.terms.numberOf(`new ${name}`), n * 2);
    const kept = (name) => [...postings.of(name)].filter((n) => n % 2 === 0);
    expect(names.flatMap(kept)).toEqual([...names.keys()].filter((n) => n % 2 === 0));
    expect(names.map((name) => kept(`new ${name}`))).toEqual(names.map((_, n) => [n * 2]));
    expect(postings.terms.find('t1') < 0).toBe(isDone);
  }
});

it('a string table numbers parts of texts as a map would', () => {
  const nearEscape = fc.string({ unit: fc.constantFrom(...'\n\xfe\xff\u0100\uff0a\uffff'), maxLength: 3 });
  const text = fc.oneof(fc.string({ maxLength: 2 }), fc.string({ unit: 'binary' }), nearEscape);
  const texts = fc.array(text, { size: 'large' });
  const check = (added) => {
    const [table, numbers] = [new StringTable(), new Map()];
    for (const text of added) {
      expect(table.find(text)).toBe(numbers.get(text) ?? -1);
      if (!numbers.has(text)) numbers.set(text, numbers.size);
      expect(table.numberOf(`<${text}>`, 1, text.length + 1)).toBe(numbers.get(text));
    }
    for (const [text, number] of numbers) expect(table.textOf(number)).toBe(text);
  };
  fc.assert(fc.property(texts, check), { ...seeded, numRuns: 30 });
});

it('finds the same tokens where they stand as by cutting them out', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aB_9 .-\né語\u0301'), maxLength: 30 });
  fc.assert(
    fc.property(text, (each) => void expect(tokensOf(each)).toEqual(rawTokens(each).map(tokenOf))),
    { seed: 3 },
  );
});
