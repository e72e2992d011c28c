// The rules of docs/architecture.md, which `npm run layers` checks. Imports of types count too.

/** In each list, a folder imports only those before it. */
const STACKS = {
  src: [
    'common',
    'model',
    'redaction',
    'settings',
    'protocol',
    'retrieval',
    'store',
    'embedding-server',
    'llm',
    'indexer',
    'code',
    'memory',
    'history',
    'drilldown',
    'team',
    'recall',
    'tools',
    'daemon',
    'clients',
    'cli',
    'build',
  ],
  'src/store': ['migrations', 'engine', 'code', 'memory', 'knowledge', 'team'],
  'src/indexer': ['index', 'templates', 'parse', 'resolve', 'link', 'read', 'bind', 'walk'],
  'src/indexer/resolve': ['symbols', 'modules', 'evaluator', 'edges'],
  'src/code': ['graph', 'mentions', 'lookup', 'trace', 'search', 'survey'],
  'src/memory': [
    'journal',
    'repository',
    'anchors',
    'core',
    'knowledge',
    'search',
    'write',
    'prompts',
    'exchange',
    'transcripts',
    'extraction',
    'consolidation',
  ],
  'src/history': ['commits', 'documents'],
  'src/drilldown': ['code', 'memory', 'history'],
  'src/tools': ['framework', 'admin', 'code', 'memory', 'knowledge', 'internal'],
  'src/clients': ['connection', 'hooks', 'http', 'mcp', 'ui', 'setup', 'doctor', 'cli'],
};

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const oneWay = Object.entries(STACKS).flatMap(([parent, folders]) =>
  folders.slice(0, -1).map((folder, at) => {
    const later = `^${parent}/(${folders.slice(at + 1).join('|')})/`;
    return forbid('one-way', { path: `^${parent}/${folder}/` }, { path: later });
  }),
);

module.exports = {
  forbidden: [
    ...oneWay,
    { ...forbid('no-cycle-between-folders', { path: '^src/' }, { circular: true }), scope: 'folder' },
    forbid('has-a-place-in-the-stack', { pathNot: `^src/(${STACKS.src.join('|')})/`, path: '^src/' }, {}),
    forbid(
      'index-behind-its-interface',
      { pathNot: '^src/indexer/' },
      { path: '^src/indexer/(index/(?!code-index|damaged-cache|limits|line-owners)|live-index|bind/|index-cache)' },
    ),
    forbid('memory-wiring-on-top', { path: '^src/memory/[^/]+/' }, { path: '^src/memory/[^/]+$' }),
    forbid('sql-in-the-store', { path: '^src/', pathNot: '^src/store/' }, { path: 'node_modules/pg/' }),
    forbid('retrieval-is-pure', { path: '^src/retrieval/', pathNot: 'hamming' }, { path: '^(fs|net|child_process)$' }),
  ],
  options: {
    // The compiler of TypeScript 7 has no API that dependency-cruiser can use.
    parser: 'swc',
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    // That parser is not set up for JSX. Nothing imports the dashboard's page, so it can be in no cycle.
    exclude: { path: '^src/clients/ui/browser/' },
  },
};
