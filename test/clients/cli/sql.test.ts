import { afterAll, beforeAll, expect, it } from 'vitest';
import { asTable } from '../../../src/clients/cli/sql/formats.js';
import { Sandbox } from '../../support/sandbox.js';

const sandbox = new Sandbox();
const root = sandbox.project('shop', {
  'cart.py': 'def total(items):\n    """=SUM(A1), "all" of it"""\n    return sum(items)\n',
  'checkout.py': 'from cart import total\n\n\ndef pay(items):\n    return total(items)\n',
});
const sql = (...args) => sandbox.run(['sql', ...args], { cwd: root });
beforeAll(() => sandbox.run(['embedding', 'stop']));
afterAll(() => sandbox.dispose());

const CALLERS = `select caller.name, callee.name, e.path, e.line, callee.doc, count(*) over () as n
  from edges e join definitions caller on caller.id = e.from_id join definitions callee on callee.id = e.to_id
  where callee.name = 'total' and e.kind = 'call'`;

it('says who calls a function, as JSON and as CSV that is safe to open', async () => {
  const [json, csv] = await Promise.all([sql(CALLERS, '--json'), sql(CALLERS, '--format', 'csv')]);
  expect(JSON.parse(json.stdout)).toEqual([
    { name: 'pay', name_2: 'total', path: 'checkout.py', line: 5, doc: '=SUM(A1), "all" of it', n: 1 },
  ]);
  expect(csv.stdout).toBe(`name,name,path,line,doc,n\npay,total,checkout.py,5,"'=SUM(A1), ""all"" of it",1\n`);
});

it('refuses to write', async () => {
  expect(await sql('delete from edges')).toMatchObject({ code: 2, stderr: expect.stringContaining('only reads') });
});

it('a table has a line for each row, whatever its text', () => {
  expect(
    asTable(
      ['name', 'doc'],
      [
        ['total', 'Adds\nup'],
        ['pay', null],
      ],
    ),
  ).toBe('name   doc\n-----  -------\ntotal  Adds up\npay\n(2 rows)');
});
