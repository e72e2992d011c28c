import { relative } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { errorLinesIn } from '../../../src/clients/hooks/tool-failure.js';
import { filesUsedBy } from '../../../src/clients/hooks/tool-files.js';
import { Sandbox } from '../../support/sandbox.js';

const sandbox = new Sandbox();
const root = sandbox.project('shop', {
  'ten.txt': 'a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n'.replaceAll('\n', '\r\n'),
  'a.ts': '',
  'src/a.ts': '',
  'src/b c.ts': '',
  'src/[id].ts': '',
});
afterAll(() => sandbox.dispose());

const used = (tool, input) => filesUsedBy(tool, input, root).map(({ path }) => relative(root, path));

it.each([
  ["sed -n '1,200p;300q' src/a.ts", ['src/a.ts']],
  ["nl -ba src/a.ts | sed -n '10,40p'", ['src/a.ts']],
  ['head -n 20 a.ts "src/b c.ts" 2>/dev/null', ['a.ts', 'src/b c.ts']],
  ['/usr/bin/tail -5 src/b\\ c.ts; cat src/[id].ts', ['src/b c.ts', 'src/[id].ts']],
  ['cd src && LC_ALL=C cat a.ts', ['src/a.ts']],
  ['(cd src; ls) && cat < a.ts', ['a.ts']],
  ["# It's a look\nls\ncat \\\n  a.ts", ['a.ts']],
  ['bash -lc "cd src && awk \'NR<9\' a.ts"', ['src/a.ts']],
  [['bash', '-lc', 'cat a.ts'], ['a.ts']],
  ['Get-Content -Path .\\src\\a.ts -TotalCount 9', ['src/a.ts']],
  ['git show HEAD~2:src/a.ts', ['src/a.ts']],
  ['cat a.ts > src/a.ts', ['a.ts']],
  ["cat > new.sh <<'EOF'\ncat a.ts\nEOF\nhead src/a.ts", ['src/a.ts']],
  ['echo "cat a.ts"; ls a.ts; rm a.ts; git add a.ts # cat a.ts', []],
  ['cat gone.ts src "${', []],
])('finds what the shell shows for %j', (command, files) => expect(used('Bash', { command })).toEqual(files));

it.each([
  ['run_shell_command', { command: 'cat a.ts', dir_path: 'src' }, ['src/a.ts']],
  ['exec_command', { cmd: 'cat a.ts', workdir: 'src' }, ['src/a.ts']],
  ['Shell', { command: 'cat a.ts', cwd: '' }, ['a.ts']],
  ['read_file', { filePath: 'a.ts', startLine: 1 }, ['a.ts']],
  ['multi_replace_string_in_file', { replacements: [{ filePath: 'a.ts' }, { filePath: 'x.ts' }] }, ['a.ts', 'x.ts']],
  ['editFiles', { files: ['a.ts'] }, ['a.ts']],
  ['view', { path: 'a.ts' }, ['a.ts']],
  ['grep', { path: 'a.ts' }, []],
  ['apply_patch', { command: '*** Begin Patch\n*** Update File: x.ts\n cat a.ts\n' }, ['x.ts']],
])('finds the files of %s', (tool, input, files) => expect(used(tool, input)).toEqual(files));

const file_path = 'ten.txt';
const END = 1e9;
it.each([
  [{ file_path }, undefined],
  [{ file_path, offset: 3, limit: 2 }, ['3-4']],
  [{ filePath: file_path, startLine: 3, endLine: 5 }, ['3-5']],
  [{ file_path, start_line: 8 }, [`8-${END}`]],
  [{ file_path, old_string: 'b\nx\nd', new_string: 'b\nc\nd' }, ['3-3']],
  [{ filePath: file_path, oldString: 'e\nf', newString: 'not applied' }, ['5-6']],
  [
    {
      file_path,
      edits: [
        { old_string: 'x', new_string: 'b' },
        { old_string: 'y', new_string: 'i' },
      ],
    },
    ['2-2', '9-9'],
  ],
  [{ file_path, old_string: 'gone', new_string: '' }, undefined],
  [
    { command: '*** Begin Patch\n*** Update File: ten.txt\n@@ a\n c\n-x\n+d\n e\n@@\n+h\n i\n*** End Patch' },
    ['4-4', '8-8'],
  ],
  [{ command: "sed -n '2,4p;7p' ten.txt" }, ['2-4', '7-7']],
  [{ command: "nl -ba ten.txt | sed -n '3,+2p'" }, ['3-5']],
  [{ command: 'tail -n +4 ten.txt | head -2; head -n 1 ten.txt' }, ['4-5', '1-1']],
  [{ command: 'tail -3 ten.txt' }, [`8-${END}`]],
  [{ command: "awk 'NR>=2 && NR<=6' ten.txt" }, ['2-6']],
  [{ command: 'cat ten.txt | grep e | head -1' }, undefined],
  [{ command: 'head -2 ten.txt || true; cat ten.txt' }, undefined],
])('finds the lines of %j', (input, expected) => {
  const [{ lines }] = filesUsedBy('', input, root);
  expect(lines?.map(({ startLine, endLine }) => `${startLine}-${endLine}`)).toEqual(expected);
});

it("places a deletion by Claude Code's diff", () => {
  const structuredPatch = [{ newStart: 4, lines: [' d', ' e', '-gone', ' f'] }];
  const [{ lines }] = filesUsedBy('Edit', { file_path, old_string: 'gone', new_string: '' }, root, { structuredPatch });
  expect(lines).toEqual([{ startLine: 5, endLine: 5 }]);
});

const REFUSED = 'Error: connect ECONNREFUSED 127.0.0.1:5432';
it.each([
  ['Claude Code', 'make', { error: `Exit code 2\nbuilding\n\x1b[31m${REFUSED}\x1b[0m` }, [REFUSED]],
  ['Codex, with no exit code', 'make', { tool_response: `building\n${REFUSED}\n` }, [REFUSED]],
  [
    'Gemini CLI',
    'make',
    { tool_response: { llmContent: 'Output: the lock is held\nExit Code: 1\nProcess Group PGID: 3' } },
    ['the lock is held'],
  ],
  ['Cursor', 'make', { tool_output: JSON.stringify({ exitCode: 1, stderr: REFUSED }) }, [REFUSED]],
  ['a pipe that hides the code', 'make 2>&1 | tail', { tool_response: { output: REFUSED, exit_code: 0 } }, [REFUSED]],
  ['a success that logs errors', 'make', { tool_response: { output: REFUSED, exit_code: 0 } }, []],
  ['a search', 'cd logs && grep -r Error .', { tool_response: REFUSED }, []],
  ['a run that passed', 'make', { tool_response: '12 passed, 0 failed, no errors' }, []],
  ['an interruption', 'make', { error: REFUSED, is_interrupt: true }, []],
])('finds the error in %s', (_name, command, fields, expected) =>
  expect(errorLinesIn({ tool_input: { command }, ...fields })).toEqual(expected),
);
