// The capture names that queries may use. docs/adding-a-language.md says what each means.

/** Roles that say what an expression or a type is. A node has one of them: that of the earliest pattern. */
export const TERM_ROLES = [
  'identifier',
  'member',
  'call',
  'new',
  'self',
  'super',
  'require',
  'same',
  'cast',
  'typeof',
  'generic',
  'builtin',
  'tuple',
  'union',
  'intersection',
  'index',
  'unwrap',
  'spread',
  'ignore',
] as const;

/** Roles that declare something or open a scope. Where they share a span, the earlier holds the later. */
export const DECLARING_ROLES = [
  'scope',
  'export',
  'definition',
  'extension',
  'variant',
  'field',
  'function',
  'object',
  'parameter',
  'type_parameter',
  'local',
  'import_prefix',
  'import',
] as const;

const OTHER_ROLES = [
  'package',
  'extends',
  'implements',
  'return',
  'assignment',
  'write',
  'initializer',
  'lookup',
  'branch',
  'test',
  'exit',
  'pattern',
  'wrapper',
  'decorator',
  'comment',
  'docstring',
  'embedded',
  'named',
] as const;

export const ROLES = [...TERM_ROLES, ...DECLARING_ROLES, ...OTHER_ROLES];
export type TagRole = (typeof ROLES)[number];

/** Captures that name a piece of the node that has the role. */
export const PARTS = [
  'name',
  'body',
  'type',
  'value',
  'owner',
  'receiver',
  'callee',
  'arguments',
  'argument',
  'type_arguments',
  'inner',
  'key',
  'source',
  'alias',
  'within',
  'condition',
  'then',
] as const;
export type TagPart = (typeof PARTS)[number];
