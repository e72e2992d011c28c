// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fingerprintOf, isSameRenamed, resemblance } from '../../../src/memory/anchors/fingerprint.js';
import { checkedAnchors, factsOfAnchors, folderVersion, keptText } from '../../../src/memory/anchors/versions.js';

const isSame = async (language, a, b) =>
  (await fingerprintOf(a, language)).hash === (await fingerprintOf(b, language)).hash;

test.each([
  ['python', 'def f(a, b):\n    return a+b', 'def f(\n\ta,\n\tb,\n):  # sum\n\n\treturn (\n\t\ta + b\n\t)'],
  ['python', "def f():\n    'Old.'\n    return 'it\\'s'", 'def f():\n    r"""New.\n\nMore."""\n    return "it\'s"'],
  ['python', 'def f():\n    if x: a(); b()', 'def f():\n    if (x):\n        a()\n        b()'],
  ['python', 'x = a + \\\n  b\ny = "one two"', 'x = (a\n  + b)\ny = ("one "\n  "two")'],
  ['python', '    def f(self):\n        g(a)', 'def f(self):\n  g(\n    a,\n  )'],
  ['python', 'from a import b\nreturn a, b', 'from a import (\n  b,\n)\nreturn (a, b)'],
  [
    'typescript',
    "const f = x => { return {a: 'b'} }",
    'const f = (x) => {\n  /** Why. */\n  return {\n    a: "b", // c\n  };\n};',
  ],
  ['typescript', 'function f() { return a && b }', 'function f() {\n  return (\n    a &&\n    b\n  );\n}'],
  ['javascript', "f(/['\"]/, `a${ b }`) // it's", 'f(/[\'"]/, `a${b}`);'],
  ['typescript', 'if (a) return b ? (c ? 1 : 2) : 3;', 'if (a)\n  return b\n    ? c ? 1 : 2\n    : 3'],
  ['typescript', 'type A = B | C', 'type A =\n  | B\n  | C;'],
  ['typescript', 'f(a && <p>b</p>)', 'f(\n  a && (\n    <p>b</p>\n  ),\n)'],
  ['rust', "fn f<'a,'b>(x: &'a str) { g(x) }", "fn f<'a, 'b>(\n    x: &'a str,\n) {\n    // Why.\n    g(x)\n}"],
  ['go', 'func f() { a(); b() }', 'func f() {\n\ta() // first\n\tb()\n}'],
  ['ruby', 'def f\n  a.b(1) # one\nend', 'def f\n    a\n      .b(1)\n\nend'],
  ['lua', 'function f() --[[ a\nb ]] return 1 end', 'function f()\n  return 1 -- one\nend'],
  ['markdown', 'One two\nthree', 'One\ntwo three'],
])('%s: %j is only reformatted', async (language, a, b) => expect(await isSame(language, a, b)).toBe(true));

test.each([
  ['python', 'if a:\n    b()\n    c()', 'if a:\n    b()\nc()'],
  ['python', 'x = (a,)', 'x = (a)'],
  ['python', 'x = (a + b) * c', 'x = a + b * c'],
  ['python', 'f((a, b))', 'f(a, b)'],
  ['python', 'x = "a # b"', 'x = "a # c"'],
  ['python', 'x = "a b"', 'x = "a  b"'],
  ['python', 'x = a // 2', 'x = a // 3'],
  ['python', 'x = """a"""', 'x = """b"""'],
  ['python', 'x = b"a"', 'x = "a"'],
  ['python', 'x = ["a", "b"]', 'x = ["a" "b"]'],
  ['python', 'assert (a, "why")', 'assert a, "why"'],
  ['typescript', 'return f()', 'return\nf()'],
  ['typescript', 'f(/\\/\\//, 1)', 'f(/\\/\\//, 2)'],
  ['typescript', 'f(`${a ? `//x` : 1}`)', 'f(`${a ? `//y` : 1}`)'],
  ['typescript', 'for (; a; ) b()', 'for (;; a) b()'],
  ['typescript', 'class A { #a = 1 }', 'class A { #a = 2 }'],
  ['rust', 'fn f() { g() }', 'fn f() { g(); }'],
  ['c', '#define N 1', '#define N 2'],
  ['bash', 'echo ${#a} 1', 'echo ${#a} 2'],
  ['bash', 'a\nb', 'a b'],
  ['yaml', 'a:\n  b: 1', 'a:\nb: 1'],
  ['markdown', '# One', '# Two'],
])('%s: %j differs from %j', async (language, a, b) => expect(await isSame(language, a, b)).toBe(false));

test('a rename keeps the print, also of a function that calls itself or a namesake', async () => {
  const named = (name, callee) => fingerprintOf(`def ${name}(n):\n    return ${callee}(n - 1)`, 'python', name);
  expect(isSameRenamed(await named('walk', 'walk'), await named('visit', 'visit'))).toBe(true);
  expect(isSameRenamed(await named('send', 'socket.send'), await named('emit', 'socket.send'))).toBe(true);
  expect(isSameRenamed(await named('walk', 'left'), await named('visit', 'right'))).toBe(false);
});

test('any text has a print, which resembles itself', async () => {
  const pieces = fc.array(fc.constantFrom(...'()[]{}"\'`\\/*#;:,=\n\t $a', '"""', '${', 'if ', 'return'), {
    maxLength: 60,
  });
  const language = fc.constantFrom('python', 'typescript', 'ruby', 'yaml', 'rust', 'text');
  const holds = fc.asyncProperty(pieces, language, async (parts, name) => {
    const print = await fingerprintOf(parts.join(''), name);
    return resemblance(print, print) === Number(print.size > 0);
  });
  await fc.assert(holds, { seed: 1, numRuns: 500 });
});

test('long source is cut at a line', () => {
  const { text, isCut } = keptText('const line = 1;\n'.repeat(5000));
  expect([isCut, text.length <= 12_000, text.endsWith('1;')]).toEqual([true, true, true]);
});

test('a print of an older format is made again from its text', async () => {
  const version = { ...(await folderVersion('a.py', { confirmedAt: 0 })), language: 'python', text: 'x = 1' };
  const [{ versions }] = await factsOfAnchors(
    [{ versions: [{ ...version, print: { ...version.print, format: 0 } }] }],
    { content: 'x starts at one.' },
  );
  expect(versions[0].print).toEqual(await fingerprintOf('x = 1', 'python'));
  expect(versions[0]).not.toHaveProperty('text');
});

test('an imported anchor cannot point outside the project, or name an option as its commit', async () => {
  const version = await folderVersion('src', { confirmedAt: 0 });
  expect(checkedAnchors([{ versions: [version] }])).toHaveLength(1);
  for (const bad of [{ path: '../other' }, { path: '/etc' }, { commit: '--all' }]) {
    expect(() => checkedAnchors([{ versions: [{ ...version, ...bad }] }])).toThrow('"anchors"');
  }
});
