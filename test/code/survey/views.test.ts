import { expect, test } from 'vitest';
import { filesOf } from '../../indexer/resolve/project.js';
import { useWorkbench } from '../../indexer/workbench.js';

const bench = useWorkbench();

test('env lists what is read, and not what is set or only spoken of', async () => {
  const root = bench.folder(
    filesOf(`
      --- a.ts
      import { SESSION_KEY } from '$env/static/private';
      const { HOST, PORT = 80 } = process.env;
      export function connect() { return process.env.DATABASE_URL ?? process.env['FALLBACK_URL']; }
      // process.env.IN_A_COMMENT
      --- b.py
      os.environ["ONLY_SET"] = "1"
      debug = os.environ.get(
          "DEBUG", "")
      url = os.environ["DATABASE_URL"]
      --- c.go
      package main
      var home = os.Getenv("GO_HOME")
      --- config/database.yml
      user: <%= ENV.fetch("DB_USER") %>
      --- README.md
      Set process.env.IN_DOCS.
    `),
  );
  await bench.call(root, 'index_project');
  const { variables } = await bench.call(root, 'code_map', { view: 'env' });
  expect(variables.map(({ name }) => name).join(' ')).toBe(
    'DATABASE_URL DB_USER DEBUG FALLBACK_URL GO_HOME HOST PORT SESSION_KEY',
  );
  expect(variables[0].reads).toMatchObject([
    { path: 'a.ts', line: 3, in: { name: 'connect' } },
    { path: 'b.py', line: 4 },
  ]);
});

test('unused lists dead code, and nothing that something may reach', async () => {
  const root = bench.folder(
    filesOf(`
      --- web/main.ts
      import * as commands from './commands.js';
      import { Widget } from 'toolkit';
      export function deadFunction() { return deadFunction(); }
      class DeadClass { alsoDead() {} }
      export class Cart { total() {} deadMethod() {} }
      export class Panel extends Widget { onMount() {} }
      export function inTemplate() {} export function sameLine() {}
      export function onlyTested() {}
      export const plugin = { transform() {} };
      export default function page() {}
      commands[process.argv[2]](new Cart().total(), Panel, plugin);
      declare module 'toolkit' { interface Options { size: number } }
      --- web/commands.ts
      export function migrate() {}
      --- web/page.html
      <b onclick="inTemplate(); sameLine()">
      --- web/main.test.ts
      import { onlyTested } from './main.js';
      onlyTested();
      --- lib/package.json
      { "name": "lib", "main": "index.js" }
      --- lib/index.js
      export function publicApi() {}
      function deadInLibrary() {}
      --- jobs.py
      def dead_job(): pass

      @registry.register  # by name
      def decorated(): pass

      class Loader:
          def __enter__(self): pass

      class Invoice(models.Model):
          def clean_fields(self): pass

      class Converter:
          def to_url(self): pass

      register(Loader(), Converter)
      --- visitor.py
      class Visitor:
          def visit(self, node): return getattr(self, "visit_" + node.kind)()
          def visit_name(self): pass
      Visitor().visit(1)
      --- main.go
      package main
      type Level int
      func (l Level) MarshalText() {}
      func deadInGo() {}
      func init() { var _ Level }
      func main() {}
      --- Guards.cs
      public static class Guards { public static void Positive(this IGuard guard) {} }
      public class Program { static void Main() { Guard.Against.Positive(); } }
      --- patch.rb
      module RSpec
        class RakeTask; end
      end
      --- App.java
      public class App {
        public static void main(String[] args) {}
        private void deadInJava() {}
        public String getTitle() { return ""; }
        @PostConstruct void warmUp() {}
      }
    `),
  );
  await bench.call(root, 'index_project');
  const { unused, notes } = await bench.call(root, 'code_map', { view: 'unused' });
  expect(unused.map(({ name }) => name).join(' ')).toBe(
    'deadInJava dead_job deadInLibrary deadInGo deadFunction DeadClass deadMethod',
  );
  expect(notes).toEqual([expect.stringContaining('1 public name')]);
});
