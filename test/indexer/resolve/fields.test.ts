import { expect, test } from 'vitest';
import { bindProject, filesOf, targetOf } from './project.js';

/** The fields as `line name`, and then each line's reads and writes. */
async function fieldsIn(fixture: string) {
  const files = await bindProject(filesOf(fixture));
  const [{ definitions, edges }] = [...files.values()];
  const fields = definitions.filter(({ kind }) => kind === 'field');
  const uses = edges.filter(({ access }) => access);
  const usesOn = (line: number) =>
    uses.filter((edge) => edge.line === line).map((edge) => `${edge.access} ${targetOf(files, edge).qualifiedName}`);
  return [
    fields.map(({ nameLine, qualifiedName }) => `${nameLine} ${qualifiedName}`).join(', '),
    ...[...new Set(uses.map(({ line }) => line))].map((line) => `${line}: ${usesOn(line).sort().join(', ')}`),
  ].join('\n');
}

test('fields in TypeScript', async () => {
  const found = await fieldsIn(`
    --- a.tsx
    interface Box { size: number; lid: { open: boolean }; onFull: () => void }
    type Shape = { kind: 'dot' } | { kind: 'line'; size: number };
    enum Tone { Warm, Cold = 2 }
    class Crate { #seen = 0; constructor(readonly size: number) { this.late = 1; this.#seen++; this.go = this.go.bind(this); } go() {} }
    const data = { size: 1 };
    const made: Box = { size: Tone.Cold, lid: { open: true }, onFull() {} };
    function f({ size, lid: { open } }: Box, c: Crate, plain: { size: number }) { made.size = c.size + plain.size + data.size; }
    const View = (box: Box) => box.onFull();
    const page = <View size={1} />;
    function Old() { this.count = 0; }`);
  expect(found).toMatchInlineSnapshot(`
    "1 Box.size, 1 Box.lid, 1 Box.lid.open, 1 Box.onFull, 2 Shape.kind, 2 Shape.size, 3 Tone.Warm, 3 Tone.Cold, 4 Crate.#seen, 4 Crate.size, 4 Crate.late, 10 Old.count
    4: read Crate.go, write Crate.#seen, write Crate.go, write Crate.late
    6: read Tone.Cold, write Box.lid, write Box.lid.open, write Box.size
    7: read Box.lid, read Box.lid.open, read Box.size, read Crate.size, read data, read made, write Box.size
    8: read Box.onFull
    9: write Box.size
    10: write Old.count"
  `);
});

test('fields in Python', async () => {
  const found = await fieldsIn(`
    --- a.py
    class Box:
        size: int = 0
        def reset(self):
            self.lid = None
            self.low, self.high = 0, 1
        def __init__(self):
            self.lid = self.size
            self.label = ''
        @property
        def label(self): return ''
    def f(box: Box):
        box.size += 1
        del box.lid
        return Box(size=1, reset=2).label`);
  expect(found).toMatchInlineSnapshot(`
    "2 Box.size, 7 Box.lid, 5 Box.low, 5 Box.high
    4: write Box.lid
    5: write Box.high, write Box.low
    7: read Box.size, write Box.lid
    8: write Box.label
    12: write Box.size
    13: write Box.lid
    14: read Box.label, write Box.size"
  `);
});

test('fields in Java', async () => {
  const found = await fieldsIn(`
    --- Box.java
    class Box { int size, depth; int size() { return size; }
      void f(Box b, Dot d) { b.depth++; this.size = d.x(); Object t = Tone.WARM; int depth = 0; depth = 1; } }
    record Dot(int x) {}
    enum Tone { WARM }`);
  expect(found).toMatchInlineSnapshot(`
    "1 Box.size, 1 Box.depth, 3 Dot.x, 4 Tone.WARM
    1: read Box.size
    2: read Dot.x, read Tone.WARM, write Box.depth, write Box.size"
  `);
});

test('fields in Go', async () => {
  const found = await fieldsIn(`
    --- a.go
    package a
    type Box struct { Size, Depth int; Lid struct { Open bool } }
    const Size = 1
    func f(b *Box) { b.Size, b.Lid.Open = b.Depth, true }
    var all = []Box{{Depth: 1}}
    var named = map[int]*Box{Size: {Depth: 2}}
    var one = Box{Size: 1}`);
  expect(found).toMatchInlineSnapshot(`
    "2 Box.Size, 2 Box.Depth, 2 Box.Lid, 2 Box.Lid.Open
    4: read Box.Depth, read Box.Lid, write Box.Lid.Open, write Box.Size
    5: write Box.Depth
    6: read Size, write Box.Depth
    7: write Box.Size"
  `);
});

test('fields in Rust', async () => {
  const found = await fieldsIn(`
    --- src/lib.rs
    struct Crate { size: u8, lid: u8 }
    struct Pair(u8, u8);
    enum Shape { Dot, Line { length: u8 } }
    fn f(c: &mut Crate, lid: u8) { c.size += c.lid; }
    fn g(lid: u8) { let Crate { size, .. } = Crate { size: 1, lid }; }
    fn h(s: Shape) { match s { Shape::Line { length } => {}, Shape::Dot => {} } }`);
  expect(found).toMatchInlineSnapshot(`
    "1 Crate.size, 1 Crate.lid, 3 Shape.Dot, 3 Shape.Line, 3 Shape.Line.length
    4: read Crate.lid, write Crate.size
    5: read Crate.size, write Crate.lid, write Crate.size
    6: read Shape.Dot, read Shape.Line, read Shape.Line.length"
  `);
});

test('fields in Ruby', async () => {
  const found = await fieldsIn(`
    --- a.rb
    class Box
      attr_accessor :size
      def initialize; @size = 0; @lid = nil; end
      def open; @lid ||= @size; end
    end
    Box.new.size = Box.new.size`);
  expect(found).toMatchInlineSnapshot(`
    "3 Box.@lid
    3: write Box.@lid, write Box.size
    4: read Box.size, write Box.@lid
    6: read Box.size, write Box.size"
  `);
});

test('fields in PHP', async () => {
  const found = await fieldsIn(`
    --- a.php
    <?php
    class Box { public array $items; static $count; function __construct(public int $size = 0) { $this->late = 1; } function items() {} }
    enum Tone { case Warm; }
    function f(Box $b) { $b->items[] = $b->size; Box::$count++; }
    function g() { return new Box(size: Tone::Warm); }`);
  expect(found).toMatchInlineSnapshot(`
    "2 Box.items, 2 Box.count, 2 Box.size, 2 Box.late, 3 Tone.Warm
    2: write Box.late
    4: read Box.size, write Box.count, write Box.items
    5: read Tone.Warm, write Box.size"
  `);
});

test('fields in C#', async () => {
  const found = await fieldsIn(`
    --- A.cs
    class Box { int count; public int Size { get; set; } void F() { count++; Size = count; } }
    enum Tone { Warm }
    class User { object F(Box b) => new Box { Size = (int)Tone.Warm };
      bool G(object o) => o is Box { Size: 1 }; }`);
  expect(found).toMatchInlineSnapshot(`
    "1 Box.count, 2 Tone.Warm
    1: read Box.count, write Box.Size, write Box.count
    3: read Tone.Warm, write Box.Size
    4: read Box.Size"
  `);
});

test('fields in Kotlin', async () => {
  const found = await fieldsIn(`
    --- a.kt
    class Box(var size: Int, depth: Int) { var lid: Box? = null }
    enum class Tone { Warm }
    fun f(b: Box) { b.lid.size = 1 }
    fun g() = Box(size = 1, depth = Tone.Warm)`);
  expect(found).toMatchInlineSnapshot(`
    "1 Box.size, 1 Box.lid, 2 Tone.Warm
    3: read Box.lid, write Box.size
    4: read Tone.Warm, write Box.size"
  `);
});

test('fields in C', async () => {
  const found = await fieldsIn(`
    --- a.c
    struct box { int size; union { int tag; }; };
    void f(struct box *b) { b->size++; }
    struct box one = { .size = 1 };`);
  expect(found).toMatchInlineSnapshot(`
    "1 box.size, 1 box.tag
    2: write box.size
    3: write box.size"
  `);
});

test('fields in C++', async () => {
  const found = await fieldsIn(`
    --- a.cpp
    class Box { int size; public: Box() : size(0) {}
      int get() { return size; } };`);
  expect(found).toMatchInlineSnapshot(`
    "1 Box.size
    1: write Box.size
    2: read Box.size"
  `);
});

test('fields in Swift', async () => {
  const found = await fieldsIn(`
    --- a.swift
    struct Box { var size: Int }
    enum Tone { case warm }
    func f(b: Box) { b.size = 1 }
    func g() { Box(size: Tone.warm) }`);
  expect(found).toMatchInlineSnapshot(`
    "1 Box.size, 2 Tone.warm
    3: write Box.size
    4: read Tone.warm, write Box.size"
  `);
});

test('fields in Scala', async () => {
  const found = await fieldsIn(`
    --- a.scala
    case class Box(size: Int) { var lid = 0 }
    object Use { def f(b: Box) = { b.lid += b.size }
      def g(b: Box) = b.copy(size = 1) }`);
  expect(found).toMatchInlineSnapshot(`
    "1 Box.size, 1 Box.lid
    2: read Box.size, write Box.lid
    3: write Box.size"
  `);
});

test('fields in Zig', async () => {
  const found = await fieldsIn(`
    --- a.zig
    const Box = struct { size: u8 };
    fn f(b: *Box) void { b.size = 1; }
    fn g() u8 { const b = Box{ .size = 1 }; return b.size; }`);
  expect(found).toMatchInlineSnapshot(`
    "1 Box.size
    2: write Box.size
    3: read Box.size, write Box.size"
  `);
});
