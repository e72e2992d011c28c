import { describe, test } from 'vitest';
import { checkCallers, checkEdges } from './project.js';

describe('a shorthand property is a use', () => {
  test('in JavaScript, unless it names a local', () =>
    checkEdges(
      'reference',
      `
      --- lib.js
      export function merge() {}
      export function split() {}
      --- a.js
      import { merge, split } from './lib.js';
      function own() {}
      export function create() { return { merge, own }; }
      export function shadowed(split) { return { split }; }`,
      ['create -> merge', 'create -> own'],
    ));

  test('in Rust', () =>
    checkEdges(
      'reference',
      `
      --- src/lib.rs
      fn merge() {}
      fn create() { other::Root { merge }; }`,
      ['create -> merge'],
    ));
});

describe('an object literal implements the type that is expected of it', () => {
  const BUILDER =
    '--- builder.ts\nexport interface Builder { query(): number }\n--- a.ts\nimport type { Builder } from "./builder";\n';
  test.each([
    'function make() { const b: Builder = { query() { return 1; } }; }',
    'function make(): Builder { return { query: () => 1 }; }',
    'async function make(): Promise<Builder> { return { query: () => 1 }; }',
    'function make() { return { query() { return 1; } } satisfies Builder; }',
    'function make() { return { query() { return 1; } } as Builder; }',
    'function make(): Builder[] { return [{ query() { return 1; } }]; }',
    'function take(b: Builder) {}\nfunction make() { take({ query() { return 1; } }); }',
  ])('%s', (code) => checkEdges('implements', BUILDER + code, ['make.query -> Builder.query']));

  test('and nothing, if no type is', () =>
    checkEdges('implements', `${BUILDER}let b; b = { query() { return 1; } };\nconst c: { query(): void } = x;`, []));
});

describe('calling an object runs its call operator', () => {
  test.each([
    ['a.py', 'class Load:\n    def __call__(self): pass\ndef run(load: Load):\n    load()', '__call__'],
    ['a.kt', 'class Load {\n  operator fun invoke(page: Int) {}\n}\nfun run(load: Load) {\n  load(1)\n}', 'invoke'],
    ['a.php', '<?php\nclass Load { function __invoke() {} }\nfunction run(Load $load) { $load(); }', '__invoke'],
    ['a.scala', 'class Load {\n  def apply(page: Int): Int = 1\n}\ndef run(load: Load) = load(1)', 'apply'],
    ['a.swift', 'struct Load {\n  func callAsFunction() {}\n}\nfunc run(load: Load) {\n  load()\n}', 'callAsFunction'],
    ['a.cpp', 'struct Load { void operator()() {} };\nvoid run(Load load) { load(); }', 'operator()'],
  ])('%s', (path, code, method) => checkCallers(`--- ${path}\n${code}\n`, [`run -> Load.${method}`]));

  test('held in a field, or in a variable that is a definition', () =>
    checkCallers(
      `
      --- a.py
      class Load:
          def __call__(self): pass
      load: Load
      def run(): load()
      --- a.kt
      class Fetch {
          operator fun invoke() {}
      }
      class Screen(private val fetch: Fetch) {
          fun refresh() {
              fetch()
          }
      }`,
      ['run -> load', 'run -> Load.__call__', 'Screen.refresh -> Fetch.invoke'],
    ));
});

test('a call on a value of unknown type is unresolved, even if a library made the value', () =>
  checkCallers(
    `
    --- a.py
    import orm
    class Order(orm.Model):
        def refund(self): pass
    def by_manager(): Order.attached.pick(id=1).refund()
    def by_lookup(): orm.lookup("order").refund()
    def of_the_library(): orm.refund()
    def of_a_known_type(): orm.Gateway().refund()`,
    ['by_manager -> refund?', 'by_lookup -> refund?'],
  ));
