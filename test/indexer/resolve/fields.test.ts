import { expect, test } from 'vitest';
import { bindProject, filesOf, targetOf } from './project.js';

/** The fields, and each read or write as `line access target`. */
async function fieldsIn(fixture: string) {
  const files = await bindProject(filesOf(fixture));
  const all = [...files.values()];
  return {
    fields: all.flatMap(({ definitions }) =>
      definitions.filter(({ kind }) => kind === 'field').map((field) => `${field.nameLine} ${field.qualifiedName}`),
    ),
    uses: all
      .flatMap(({ edges }) => edges.filter(({ access }) => access))
      .map((edge) => `${edge.line} ${edge.access} ${targetOf(files, edge).qualifiedName}`)
      .sort(),
  };
}

const CASES: Record<string, string> = {
  TypeScript: `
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
    function Old() { this.count = 0; }`,
  Python: `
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
        return Box(size=1, reset=2).label`,
  Java: `
    --- Box.java
    class Box { int size, depth; int size() { return size; }
      void f(Box b, Dot d) { b.depth++; this.size = d.x(); Object t = Tone.WARM; int depth = 0; depth = 1; } }
    record Dot(int x) {}
    enum Tone { WARM }`,
  Go: `
    --- a.go
    package a
    type Box struct { Size, Depth int; Lid struct { Open bool } }
    const Size = 1
    func f(b *Box) { b.Size, b.Lid.Open = b.Depth, true }
    var all = []Box{{Depth: 1}}
    var named = map[int]*Box{Size: {Depth: 2}}
    var one = Box{Size: 1}`,
  Rust: `
    --- src/lib.rs
    struct Crate { size: u8, lid: u8 }
    struct Pair(u8, u8);
    enum Shape { Dot, Line { length: u8 } }
    fn f(c: &mut Crate, lid: u8) { c.size += c.lid; }
    fn g(lid: u8) { let Crate { size, .. } = Crate { size: 1, lid }; }
    fn h(s: Shape) { match s { Shape::Line { length } => {}, Shape::Dot => {} } }`,
  Ruby: `
    --- a.rb
    class Box
      attr_accessor :size
      def initialize; @size = 0; @lid = nil; end
      def open; @lid ||= @size; end
    end
    Box.new.size = Box.new.size`,
  PHP: `
    --- a.php
    <?php
    class Box { public array $items; static $count; function __construct(public int $size = 0) { $this->late = 1; } function items() {} }
    enum Tone { case Warm; }
    function f(Box $b) { $b->items[] = $b->size; Box::$count++; }
    function g() { return new Box(size: Tone::Warm); }`,
  'C#': `
    --- A.cs
    class Box { int count; public int Size { get; set; } void F() { count++; Size = count; } }
    enum Tone { Warm }
    class User { object F(Box b) => new Box { Size = (int)Tone.Warm };
      bool G(object o) => o is Box { Size: 1 }; }`,
  Kotlin: `
    --- a.kt
    class Box(var size: Int, depth: Int) { var lid: Box? = null }
    enum class Tone { Warm }
    fun f(b: Box) { b.lid.size = 1 }
    fun g() = Box(size = 1, depth = Tone.Warm)`,
  C: `
    --- a.c
    struct box { int size; union { int tag; }; };
    void f(struct box *b) { b->size++; }
    struct box one = { .size = 1 };`,
  'C++': `
    --- a.cpp
    class Box { int size; public: Box() : size(0) {}
      int get() { return size; } };`,
  Swift: `
    --- a.swift
    struct Box { var size: Int }
    enum Tone { case warm }
    func f(b: Box) { b.size = 1 }
    func g() { Box(size: Tone.warm) }`,
  Scala: `
    --- a.scala
    case class Box(size: Int) { var lid = 0 }
    object Use { def f(b: Box) = { b.lid += b.size }
      def g(b: Box) = b.copy(size = 1) }`,
  Zig: `
    --- a.zig
    const Box = struct { size: u8 };
    fn f(b: *Box) void { b.size = 1; }
    fn g() u8 { const b = Box{ .size = 1 }; return b.size; }`,
};
test('dump', async () => { for (const [k, v] of Object.entries(CASES)) { const r = await fieldsIn(v).catch(String); console.log(k, JSON.stringify(r)); } });
