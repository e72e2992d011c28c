// The wording of the default tool list. Hosts send that list with every request, so it is held under 9 KB: it has every
// argument, and explains only those that a name and a type leave unclear. The tools' own fuller wording is what
// `--toolset all` lists and docs/tools.md shows.

export interface Brief {
  description: string;
  arguments?: Readonly<Record<string, string>>;
}

/** Hosts that defer tools, until a model looks them up, are asked to load these from the start. */
export const MAIN_TOOLS: readonly string[] = [
  'find_code_pointers',
  'find_memory',
  'drill_down',
  'trace_code',
  'code_map',
  'memory_init',
  'memory_capture',
];

export const BRIEFS: Readonly<Record<string, Brief>> = {
  find_code_pointers: {
    description:
      'Search code by meaning, instead of grep when you do not know the name or file. Hits have matching lines, callers, memories and an ID for drill_down.',
    arguments: {
      query: 'What the code does, a name, "exact text", or a whole pasted issue, stack trace or log',
      zoomLevel: 'Wider: more hits, less of each',
      threshold: '0-1',
      includeRecent: 'Add N newest',
      cameraRollMode: 'Show IDs',
      galleryMode: 'Say why each matched',
      projectPath: 'Another project',
      filePattern: 'Globs: src/**,!test',
      zoom: 'Source per hit, 0-100',
      includeTracebacks: 'Callers',
    },
  },
  find_memory: {
    description:
      'Why is it so? Search saved decisions, conversations, commits and ADRs. Use before building, debugging or redesigning.',
    arguments: {
      query: 'May name a time: last week',
      threshold: '0-1',
      dateRange: 'ISO dates',
      filter: 'As in memory_recall',
      summarize: 'false: whole texts',
    },
  },
  drill_down: {
    description: 'Open hits, symbols, files or memories: numbered source with callers, callees, memories and history.',
    arguments: {
      drilldownID: 'ID, name, path, path:line or path:from-to. Several: a,b,c',
      zoomLevel: 'ultra-wide: folder. wide: file outline. close: call sites too. macro: source only',
    },
  },
  trace_code: {
    description: 'Who calls this, and what would a change break? Resolves calls by import and type, unlike grep.',
    arguments: {
      symbol: 'Name, Class.method, path:line or ID',
      direction: 'Default callers. impact: all it affects, with tests',
      since: 'Git ref, in place of symbol. HEAD: uncommitted changes',
    },
  },
  code_map: {
    description: 'Central files and signatures, or routes (view entries). Start here in unfamiliar code.',
  },
  memory_init: { description: "Call once at the start: this project's key memories." },
  memory_capture: {
    description: 'Save a decision, convention or fix for later conversations.',
    arguments: {
      content: 'One fact that stands alone, with its reason',
      domain: 'user: all your projects',
      ttl: 'Like 7d',
      anchors: 'Symbols or paths it is about',
      supersedes: 'Id of the memory it replaces',
    },
  },
  memory_recall: {
    description: 'List or search memories, a page at a time.',
    arguments: { filter: 'Like ns:decisions tag:a,b -tag:c since:2w' },
  },
  memory_update: {
    description: 'Correct a memory. Lists replace the old ones.',
    arguments: { confirm: 'It still holds' },
  },
  memory_delete: { description: 'Hide a wrong memory.', arguments: { hard: 'Erase for good' } },
  status: { description: 'Index and memory health.' },
  embedding_status: { description: 'Search by meaning: state.' },
  embedding_start: { description: 'Resume search by meaning.' },
  embedding_stop: { description: 'Pause search by meaning.' },
};
