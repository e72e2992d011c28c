import { beforeAll, describe, expect, it } from 'vitest';
import { parseCodeQuery } from '../../../src/code/search/query.js';
import { Repository } from '../../history/repository.js';
import { settle, useWorkbench } from '../../indexer/workbench.js';

const bench = useWorkbench();
let root;
const call = (tool, args) => bench.call(root, tool, args);
const find = (query, args = {}) => call('find_code_pointers', { query, ...args });
const first = async (query) => (await find(query)).results[0];

beforeAll(async () => {
  root = bench.folder(
    {
      'src/shop/totals.py': `def spread(rows):
    return sum(r.n for r in rows) / len(rows)


def report(day):
    return spread(day.rows)
`,
      'src/shop/errors.py': `def describe_division_by_zero_error(traceback):
    """Explain a ZeroDivisionError traceback: its most recent call, file and line."""
    return traceback
`,
      'src/shop/stock.py': `def reserve(item, count):
    left = item.left
    if count > left:
        raise ValueError("Cannot set aside %d of %s, only %d remain" % (count, item, left))


def release(item):
    """Put an item back, such as when checkout fails with an error."""
`,
      'src/shop/usage.py': `def bracket_optional_argument(name, required):
    """Wrap an optional argument in square brackets for the usage line."""
    return name if required else f"[{name}]"
`,
      'src/shop/json/decoder.py': 'def decode(text):\n    return text\n',
      'java/com/acme/Cart.java': 'package com.acme;\nclass Cart {\n  Cart() {}\n  int total() { return 0; }\n}\n',
      'cart.go': 'package shop\ntype Basket struct{}\nfunc (b *Basket) Weigh() {}\nfunc Weigh() {}\n',
      'tests/test_totals.py': `from shop.totals import spread


def test_spread_of_no_rows():
    assert spread([]) == 0


def test_unrelated():
    assert len("foo") == 3
`,
    },
    'shop',
  );
  await settle(bench.services.projects.open(root));
});

const TRACE = `Traceback (most recent call last):
  File "/srv/app/run.py", line 3, in <module>
    main()
  File "/opt/venv/lib/python3.12/site-packages/shop/totals.py", line 41, in report
  File "/opt/venv/lib/python3.12/site-packages/shop/totals.py", line 17, in spread
  File "/opt/venv/lib/python3.12/site-packages/other/decoder.py", line 2, in decode
ZeroDivisionError: division by zero`;

describe('a pasted trace', () => {
  it("leads to the project's own frames, innermost first, whatever their line numbers", async () => {
    const { results, tests } = await find(TRACE);
    expect(results.slice(0, 2)).toMatchObject([
      { name: 'spread', reason: expect.stringContaining('innermost frame') },
      { name: 'report', reason: expect.stringContaining('in the trace') },
    ]);
    expect(results.find(({ name }) => name === 'decode')?.reason ?? '').not.toMatch(/frame|trace/);
    expect(tests[0].name).toBe('test_spread_of_no_rows');
  });

  it.each([
    [
      'Cart.total',
      'java.lang.Error: no\n\tat java.util.Map.total(Map.java:4)\n\tat com.acme.Cart.lambda$total$0(Cart.java:90)',
    ],
    ['Cart.Cart', 'java.lang.Error: no\n\tat com.acme.Cart.<init>(Cart.java:90)'],
    [
      'Basket.Weigh',
      'panic: no\n\nexample.com/shop.(*Basket).Weigh.func1()\n\t/go/pkg/mod/example.com/shop@v1.2.0/cart.go:4 +0x1',
    ],
  ])('finds %s', async (qualifiedName, trace) => {
    expect(await first(trace)).toMatchObject({ qualifiedName, reason: expect.stringContaining('innermost frame') });
  });

  it('opens in drill_down by a frame or an installed path, with a word of caution', async () => {
    const installed = '/opt/venv/lib/python3.12/site-packages';
    for (const drilldownID of [
      `${installed}/shop/totals.py:2`,
      `File "${installed}/shop/totals.py", line 99, in spread`,
    ]) {
      const { target, notes } = await call('drill_down', { drilldownID });
      expect([target.name, notes]).toEqual(['spread', [expect.stringContaining('another copy')]]);
    }
    expect((await call('drill_down', { drilldownID: `${installed}/other/decoder.py:2` })).error.code).toBe('refused');
  });
});

describe('an issue', () => {
  const ISSUE = `Checkout fails with an error
<!-- Describe the division by zero or other traceback. -->
- [x] I have read the usage line

### Actual behaviour
When I put an item in my basket twice and go on to checkout, I get this:

ValueError: Cannot set aside 2 of SKU-17, only 1 remain

### Environment
python: 3.12.1
brackets: 1.0`;

  it('leads to the format string of its error message, and shows that line', async () => {
    expect(await first(ISSUE)).toMatchObject({ name: 'reserve', reason: 'has the message', matchLine: 4 });
  });

  it('loses what its template put there', () => {
    const { title, prose, code } = parseCodeQuery(ISSUE).report;
    expect(title).toBe('Checkout fails with an error');
    expect(prose + code).not.toMatch(/division|usage|behaviour|brackets/);
  });

  it('keeps to the filters', async () => {
    const { results } = await find(TRACE, { filePattern: 'errors.py', threshold: 0 });
    expect(results.map(({ path }) => path)).toEqual(['src/shop/errors.py']);
  });

  it('about something else finds nothing', async () => {
    const query = `Sourdough collapses in the oven\n\n${'My loaf rises overnight, then sinks while baking. '.repeat(5)}`;
    expect((await find(query, { zoomLevel: 'normal', keywordFallback: false })).results).toEqual([]);
  });

  it('may have 100,000 characters', async () => {
    const log = '2025-01-01 info polled the queue\n'.repeat(3000);
    expect((await first(`${log}${TRACE}`)).name).toBe('spread');
    expect((await find(log + log)).error.code).toBe('invalid_argument');
  });
});

describe('a report that names no code', () => {
  const DETAILS = 'It started last week, and we see it on two of our machines.\nNothing else has changed on our side.';

  it('leads to the file that a like commit changed', async () => {
    const repository = new Repository(bench);
    const trim = (name) => `def ${name}(label):\n    return label[:20]\n`;
    repository.commit('Start the shop', { 'a.py': trim('fit'), 'b.py': trim('fit'), 'c.py': trim('fit') });
    const id = repository.commit('Stop mangling emoji in a long label', { 'b.py': `${trim('fit')}\nWIDTH = 2\n` });
    await repository.history();
    const query = `A long label with emoji is mangled\n\n${DETAILS}`;
    const [hit] = (await repository.call('find_code_pointers', { query, threshold: 0 })).results;
    expect(hit).toMatchObject({ path: 'b.py', name: 'fit', reason: expect.stringContaining(id.slice(2, 9)) });
  });

  it('leads to what serves the request that it shows', async () => {
    const app = bench.folder({
      'server.js': `import express from 'express';
const app = express();
app.get('/orders/:id', show);
app.post('/orders/:id', amend);
function show(request) { return request; }
function amend(request) { return request; }
`,
    });
    const names = async (query) =>
      (await bench.call(app, 'find_code_pointers', { query, threshold: 0 })).results.map(({ name }) => name);
    expect((await names('POST /orders/42'))[0]).toBe('POST /orders/:id');
    const found = await names(`Internal error\n\nI sent POST /orders/42 and got 500.\n${DETAILS}`);
    expect(found.slice(0, 2)).toContain('amend');
  });
});

describe('quoted text', () => {
  it('is a hint in a sentence', async () => {
    const hit = await first('optional argument "foo" gets double square brackets in the usage line');
    expect(hit.name).toBe('bracket_optional_argument');
    expect((await first('why do customers see "Cannot set aside" when checkout fails with an error')).name).toBe(
      'reserve',
    );
  });

  it('is a filter in a query that is about it', async () => {
    expect((await find('where is "foo" used')).results.map(({ name }) => name)).toEqual(['test_unrelated']);
  });
});
