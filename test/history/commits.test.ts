import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { messageOf } from '../../src/history/commits/message.js';
import { History } from '../../src/history/history.js';
import { useWorkbench } from '../indexer/workbench.js';
import { githubToken } from '../redaction/secrets.js';
import { git, writeFiles } from '../support/sandbox.js';
import { Repository } from './repository.js';

const bench = useWorkbench();

const ship = (carrier) =>
  `def ship_order(order):\n    label = print_label(order)\n    return ${carrier}.send(order, label)\n`;
const weigh = (unit) => `def weigh_parcel(parcel):\n    reading = scale.read(parcel)\n    return reading.${unit}\n`;
const subjects = (commits) => commits.map(({ subject }) => subject);

function warehouse() {
  const repo = new Repository(bench);
  repo.commit('Add shipping', { 'ship.py': `${ship('post')}\n\n${weigh('pounds')}` });
  repo.courier = repo.commit('Ship by courier\n\nThe post lost a parcel in every hundred.', {
    'ship.py': `${ship('courier')}\n\n${weigh('pounds')}`,
  });
  repo.commit('Weigh in grams', { 'ship.py': `${ship('courier')}\n\n${weigh('grams')}` });
  return repo;
}

describe('the commits of a definition', () => {
  test('are its own, through a rename of its file, a reformat and uncommitted edits', async () => {
    const repo = warehouse();
    repo.git('mv', 'ship.py', 'dispatch ü.py');
    repo.commit('Rename the module');
    const spaced = `${ship('courier').replace('order, label', 'order,  label')}\n\n${weigh('grams')}`;
    repo.commit('Tidy up a little', { 'dispatch ü.py': spaced });
    writeFiles(repo.root, {
      'dispatch ü.py': `def pack_box(box):\n    tape(box)\n\n\n${spaced}`.replaceAll('\n', '\r\n'),
    });
    expect(await repo.subjectsOf('ship_order')).toEqual(['Ship by courier', 'Add shipping']);
    expect(await repo.subjectsOf('weigh_parcel')).toEqual(['Weigh in grams', 'Add shipping']);
    expect(await repo.subjectsOf('pack_box')).toEqual([]);

    const { commits } = await repo.history();
    const [similar] = commits.like('Customers say that the post has lost their parcels again', 5);
    expect(similar).toMatchObject({ commit: { drilldownID: repo.courier }, paths: ['dispatch ü.py'] });
    expect(await commits.definitionsOf(similar.commit)).toMatchObject([
      { qualifiedName: 'ship_order', change: 'modified', place: { definition: { startLine: 5 } } },
    ]);
  });

  test('do not include those of the code that it replaced, or of a former file of the same name', async () => {
    const repo = new Repository(bench);
    repo.commit('Weigh parcels', { 'a.py': weigh('grams'), 'old.py': 'def fax():\n    dial()\n' });
    repo.commit('Ship instead', { 'a.py': ship('post') });
    expect(await repo.subjectsOf('ship_order')).toEqual(['Ship instead']);
    repo.git('rm', '-q', 'a.py');
    repo.commit('Drop shipping');
    repo.git('mv', 'old.py', 'a.py');
    repo.commit('Move the fax');
    expect(subjects((await repo.history()).commits.ofFile('a.py', 9))).toEqual(['Move the fax', 'Weigh parcels']);
  });

  test('are found without running any command that the repository names', async () => {
    const repo = warehouse();
    const marker = join(repo.root, '../ran');
    repo.commit('Set attributes', { '.gitattributes': '*.py diff=x\n' });
    for (const key of ['diff.x.textconv', 'diff.x.command', 'diff.external', 'core.pager'])
      repo.git('config', key, `touch ${marker}; cat`);
    repo.git('config', 'color.ui', 'always');
    expect(await repo.subjectsOf('ship_order')).toEqual(['Ship by courier', 'Add shipping']);
    expect(existsSync(marker)).toBe(false);
  });
});

describe('the log', () => {
  test('follows commits, amendments and switches of branch', async () => {
    const repo = warehouse();
    repo.git('switch', '-qc', 'drones');
    await repo.history();
    repo.commit('Ship by drone', { 'ship.py': ship('drone') });
    expect(await repo.subjectsOf('ship_order')).toEqual(['Ship by drone', 'Ship by courier', 'Add shipping']);
    repo.commit('Fly parcels', {}, '--amend');
    expect(await repo.subjectsOf('ship_order')).toEqual(['Fly parcels', 'Ship by courier', 'Add shipping']);
    repo.git('switch', '-q', '--detach', 'main~2');
    expect(await repo.subjectsOf('ship_order')).toEqual(['Add shipping']);
    expect((await repo.history()).commits.like('fly parcels by courier', 5)).toEqual([]);
  });

  test('notices a revert, also by its subject alone, and the revert of a revert', async () => {
    const repo = warehouse();
    const revertedBy = async (id) => (await repo.history()).commits.get(id.slice(2)).revertedBy;
    const revert = repo.commit('Revert "Ship by courier" (#9)', { 'ship.py': ship('post') });
    expect(await revertedBy(repo.courier)).toBe(revert);
    repo.git('revert', '--no-edit', 'HEAD');
    expect(await revertedBy(repo.courier)).toBeUndefined();
    expect(await revertedBy(revert)).toMatch(/^g_/);
  });

  test('credits nothing to the commit at which a shallow clone ends, until the clone is deepened', async () => {
    const source = warehouse();
    const root = bench.folder();
    git(root, 'clone', '-q', '--depth=1', `file://${source.root}`, '.');
    const repo = new Repository(bench, root);
    expect(await repo.subjectsOf('ship_order')).toEqual([]);
    expect((await repo.history()).limitNote).toBe('Only the last 1 commit can be seen here.');
    repo.git('fetch', '-q', '--unshallow');
    expect(await repo.subjectsOf('ship_order')).toEqual(['Ship by courier', 'Add shipping']);
  });

  test('has the messages of a clone without trees, and only the newest of a long history', async () => {
    const source = warehouse();
    source.git('config', 'uploadpack.allowFilter', 'true');
    const root = bench.folder();
    git(root, 'clone', '-q', '--filter=tree:0', `file://${source.root}`, '.');
    const history = new History(new Repository(bench, root).project, 2);
    await history.catchUp();
    const { log } = history.commits;
    expect([...log.branch].map((number) => log.read(number).subject)).toEqual(['Weigh in grams', 'Ship by courier']);
  });

  test('credits no definition to a commit whose former files a partial clone lacks', async () => {
    const source = warehouse();
    source.git('config', 'uploadpack.allowFilter', 'true');
    const root = bench.folder();
    git(root, 'clone', '-q', '--filter=blob:none', `file://${source.root}`, '.');
    const { commits } = await new Repository(bench, root).history();
    const [last] = commits.ofFile('ship.py', 1);
    expect(last.subject).toBe('Weigh in grams');
    expect(await commits.definitionsOf(last)).toEqual([]);
  });

  test('of a folder holds only what changed there, and nothing about excluded files or secrets', async () => {
    const outer = new Repository(bench);
    const token = githubToken('log');
    const inside = outer.commit(`Add shipping\n\nTried with ${token} first.`, {
      'shop/ship.py': ship('post'),
      'shop/.foveaignore': 'deals/\n',
    });
    const hidden = [
      outer.commit('Pay staff', { 'payroll/pay.py': 'x = 1\n' }),
      outer.commit('Buy a rival', { 'shop/deals/a.py': 'y = 1\n' }),
    ];
    const repo = new Repository(bench, join(outer.root, 'shop'));
    const { commits } = await repo.history();
    expect(commits.get(inside.slice(2)).body).toBe('Tried with [REDACTED] first.');
    expect(hidden.map((id) => commits.get(id.slice(2)))).toEqual([undefined, undefined]);
    expect(await repo.subjectsOf('ship_order')).toEqual(['Add shipping']);
    expect(await commits.definitionsOf(commits.get(inside.slice(2)))).toMatchObject([
      { qualifiedName: 'ship_order', change: 'added' },
    ]);
  });
});

test.each([
  ['Cap the queue\n\nA full queue took the whole service down in May.', 'reasoned'],
  ['Copy the list to avoid a race', 'reasoned'],
  ['Bump the parser to 3.1\n\nNot 3.2, because that drops comments.', 'reasoned'],
  ['Cap the queue\n\nSigned-off-by: Ann Example <ann@example.com>\nReviewed-by: Bo Example <bo@example.com>', 'plain'],
  ['Format dates in the local zone', 'plain'],
  ['Release the lock before sleeping', 'plain'],
  ['Bump the parser from 3.0 to 3.1', 'routine'],
  ["Merge branch 'main' into queue", 'routine'],
  ['style: wrap long lines', 'routine'],
  ['Release 2.0.1', 'routine'],
])('%j is %s', (message, kind) => {
  expect(messageOf({ message, author: 'Ann', files: [], isMerge: false }).kind).toBe(kind);
});
