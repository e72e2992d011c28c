import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { git, writeFiles } from '../../support/sandbox.js';
import { sharedDaemon } from './support.js';

const PADDING = '# padding padding padding padding\n'.repeat(33_000);
const TOKEN = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;

const daemon = sharedDaemon({
  'shop/helpers.py': [
    'def price_tag(item):',
    '    """What price_tag shows."""',
    '',
    'def never_named(): pass',
    'def nightly_sweep(): pass',
    'def bulk_total(): pass',
    'def only_tested(): pass',
    'def kept_private(): pass',
    'class Cart:',
    '    def empty_out(self): pass',
    'class Bin:',
    '    def empty_out(self): pass',
    '',
  ].join('\n'),
  'shop/checkout.py':
    'from shop.helpers import (\n    Bin,\n    price_tag,\n)\n\ndef pay():\n    # price_tag rounds\n    Bin().empty_out()\n    return price_tag(1), price_tags\n',
  'shop/Order.java': 'class Order {\n  int getGrandTotal() { return 1; }\n}\n',
  'shop/report.py': 'print(1)\n',
  'web/UserCard.vue': '<script>\nexport default {};\n</script>\n',
  'web/Page.vue': '<template>\n  <user-card />\n</template>\n',
  'templates/item.html': '<b>{{ price_tag(item) }}</b>\n<i>#{order.grandTotal}</i>\n',
  'deploy/cron.yaml': 'task: shop.helpers.nightly_sweep\nrun: python shop/report.py\n',
  'docs/guide.md': 'Call `price_tag` for a label, and report what it says.\n',
  'tests/test_names.py': 'NAMES = ["only_tested"]\n',
  'lib/screen.zzz': 'show(isWarm(degrees));\n',
  'huge.py': `def big(): return bulk_total("${TOKEN}")\n${PADDING}`,
  'dense.json': JSON.stringify({ steps: [...Array(400).fill('other'), 'nightly_sweep'] }),
  '.env': 'HOOK=kept_private\n',
  'secrets.yaml': `hook: kept_private\n${PADDING}`,
  'account.json': `{\n  "private_key": "-----BEGIN PRIVATE KEY-----",\n  "hook": "kept_private"\n}\n${PADDING}`,
  'private/a.html': '{{ kept_private() }}\n',
  'legal/huge.html': `{{ kept_private() }}\n${PADDING}`,
  '.foveaignore': 'private/\n',
  '.fovea.toml': 'exclude = ["legal/"]\n',
});
const trace = (symbol, args) => daemon.json('trace_code', { symbol, ...args });
const text = (symbol, args) => daemon.text('trace_code', { symbol, ...args });
const places = ({ mentions }) => mentions.map(({ path, line, kind }) => `${path}:${line} ${kind}`);
const failure = async (name, args) => (await daemon.client.callTool({ name, arguments: args })).content[0].text;

function project(name, files) {
  const projectPath = daemon.sandbox.project(name, files);
  git(projectPath, 'init');
  return projectPath;
}

it('lists the lines that name a symbol without an edge, the likeliest use first', async () => {
  const found = await trace('price_tag');
  expect(places(found)).toEqual([
    'templates/item.html:1 unparsed',
    'shop/checkout.py:7 comment',
    'docs/guide.md:1 docs',
  ]);
  expect(found.mentions[0]).toMatchObject({ text: '<b>{{ price_tag(item) }}</b>', isLikely: true });
  expect(found).toMatchObject({ total: 1, mentionCount: 3, mentionsCut: false });
  for (const direction of ['references', 'impact', 'callees', 'implementations'])
    expect((await trace('price_tag', { direction })).mentionCount).toBe(3);
  expect((await trace('never_named', { to: 'price_tag' })).mentionCount).toBe(3);
});

it('does not count a namesake, or a call that is bound to one', async () => {
  expect(await trace('Cart.empty_out')).toMatchObject({ total: 0, mentionCount: 0 });
});

it('says that nothing uses a symbol only if nothing names it', async () => {
  expect(await text('never_named')).toContain('no known callers.');
  expect(await text('never_named', { direction: 'impact' })).toContain('nothing known depends on it.');
  expect(await daemon.text('drill_down', { drilldownID: 'never_named' })).toContain('No known callers.');
  const replies = [
    ...['callers', 'references', 'impact'].map((direction) => text('nightly_sweep', { direction })),
    daemon.text('drill_down', { drilldownID: 'nightly_sweep' }),
  ];
  for (const reply of await Promise.all(replies)) {
    expect(reply).toMatch(/may still be in use[\s\S]*\n {2}deploy\/cron.yaml:1 {2}\| task: shop.helpers.nightly_sweep/);
    expect(reply).not.toMatch(/no known|nothing known|No test is known/i);
  }
  expect(await text('only_tested')).toContain('tests/test_names.py:1');
  expect(await text('only_tested', { includeTests: false })).toContain('no known callers outside tests.');
});

it('knows a component by the name of its tag', async () => {
  for (const name of ['UserCard', 'user-card']) expect((await trace(name)).target.path).toBe('web/UserCard.vue');
});

it('follows the spellings of templates, and the path of a file', async () => {
  expect(places(await trace('getGrandTotal'))).toEqual(['templates/item.html:2 unparsed']);
  expect(places(await trace('web/UserCard.vue', { direction: 'importers' }))).toEqual(['web/Page.vue:2 unparsed']);
  expect(places(await trace('shop/report.py', { direction: 'importers' }))).toEqual(['deploy/cron.yaml:2 unparsed']);
  expect(places(await trace('shop/helpers.py', { direction: 'impact' }))).toContain('templates/item.html:1 unparsed');
});

it('searches files that are too large or too dense to index, and masks their lines', async () => {
  expect((await trace('bulk_total')).mentions).toMatchObject([
    { path: 'huge.py', line: 1, text: 'def big(): return bulk_total("[MASKED_SECRET]")' },
  ]);
  expect(places(await trace('nightly_sweep'))).toContain('dense.json:1 unparsed');
});

it('never searches secret or excluded files', async () => {
  expect(await trace('kept_private')).toMatchObject({ mentions: [], notes: [] });
});

it('says where a name that nothing defines is written', async () => {
  expect(await failure('trace_code', { symbol: 'isWarm' })).toContain('lib/screen.zzz:1  | show(isWarm(degrees));');
  expect(await failure('drill_down', { drilldownID: 'isWarm' })).toContain('lib/screen.zzz:1');
});

it('finds the template that still names a deleted function', async () => {
  const projectPath = project('deleted', { 'a.py': 'def old_label(): pass\n', 'a.html': '{{ old_label() }}\n' });
  git(projectPath, 'add', '-A');
  git(projectPath, 'commit', '-m', 'Begin');
  writeFiles(projectPath, { 'a.py': 'def new_label(): pass\n' });
  expect(places(await daemon.json('trace_code', { since: 'HEAD', projectPath }))).toEqual(['a.html:1 unparsed']);
});

it('reads the likeliest files first, says when it stopped, and keeps to the budget', async () => {
  const pages = Array.from({ length: 520 }, (_, n) => [
    `docs/${n}.txt`,
    `See busy_helper, ${'and so on '.repeat(30)}\n`,
  ]);
  const files = {
    ...Object.fromEntries(pages),
    'a.py': 'def busy_helper(): pass\n',
    'z.html': '{{ busy_helper() }}\n',
  };
  const projectPath = project('busy', files);
  await daemon.json('reindex', { projectPath });
  const found = await trace('busy_helper', { projectPath });
  expect(found).toMatchObject({ mentionsCut: true, notes: [expect.stringContaining('likeliest 500 of 522 files')] });
  expect(found.mentions[0].path).toBe('z.html');
  expect(await text('busy_helper', { projectPath })).toMatch(/\(at least 499\):[\s\S]*496 more, in comments and docs/);
  expect(await text('busy_helper', { projectPath, limit: 200 })).not.toContain('cut to fit');
});

it('names what was not searched on a miss, but not what the user excluded', async () => {
  const projectPath = project('workspace', {
    '.gitignore': '/billing\nrepos/\nout/\nnode_modules/\nhidden/\n',
    '.foveaignore': 'hidden/\n',
    '.gitmodules': '[submodule "core"]\n\tpath = core\n',
    'a.py': 'def lonely(): pass\n',
    'out/a.js': '',
    'node_modules/x/a.js': '',
    'repos/team/mail/.git/HEAD': '',
    'hidden/.git/HEAD': '',
  });
  mkdirSync(join(projectPath, 'core'));
  git(projectPath, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},core`);
  symlinkSync(daemon.root, join(projectPath, 'linked'));
  await daemon.json('reindex', { projectPath });
  writeFiles(projectPath, { 'billing/.git/HEAD': '' });
  const note =
    'Not searched: clones that git ignores (billing/, repos/team/mail/); submodules that are not checked out (core/); links to folders (linked); folders that git ignores (out/).';
  expect(await failure('trace_code', { symbol: 'ChargeCard', projectPath })).toContain(note);
  expect((await daemon.json('find_code_pointers', { query: 'ChargeCard', projectPath })).notes.join()).toContain(note);
  expect((await trace('lonely', { projectPath })).notes).toEqual([expect.stringContaining(note)]);
  expect((await daemon.json('drill_down', { drilldownID: 'lonely', projectPath })).notes[0]).toContain(note);
});

it('shows each whole call, and ends an impact with the tests and their command', async () => {
  const projectPath = project('calls', {
    'a.py': 'def send(*args): pass\ndef twice():\n    send(1)\n    send(\n        2,\n        3,\n    )\n',
    'test_a.py': 'from a import twice\ndef test_twice(): twice()\n',
  });
  expect(await text('send', { projectPath })).toMatch(/a.py:3,4 .*\| send\(1\)\n {4}line 4 {2}\| send\(2, 3\)$/);
  expect(await text('send', { projectPath, direction: 'impact' })).toMatch(
    /test_a.py: test_twice\nTo run it:\n {2}python -m pytest test_a.py$/,
  );
});
