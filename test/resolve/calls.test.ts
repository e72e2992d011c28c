import { describe, test } from 'vitest';
import { checkCallers, checkEdges } from './project.js';

describe('a name alone is not enough', () => {
  test("a field's method is not a self-call", () =>
    checkCallers(
      `
      --- a.ts
      import { Transport } from 'mail';
      class Mailer { send() {} }
      class Notifier {
        constructor(private mailer: Mailer, private transport: Transport) {}
        send() { this.mailer.send(); this.transport.send(); }
      }`,
      ['Notifier.send -> Mailer.send'],
    ));

  test("a built-in list's method is not the project's", () =>
    checkCallers(
      `
      --- ledger.py
      class Ledger:
          def append(self, entry): pass
      --- use.py
      def record(ledger, entries):
          ledger.append(1)
          entries.append(2)
      def collect():
          found = []
          found.append(3)`,
      ['record -> Ledger.append (likely)', 'record -> append?'],
    ));

  test("a library's function is not the project's", () =>
    checkCallers(
      `
      --- a.ts
      export function readFile() {}
      --- b.ts
      import { readFile } from 'node:fs';
      import * as fs from 'node:fs';
      export function load() { readFile(); fs.readFile(); }`,
      [],
    ));

  test('parameters and locals shadow', () =>
    checkCallers(
      `
      --- a.js
      function run() {}
      function a(run) { run(); }
      function b({ run }) { run(); }
      function c() { { const run = pick(); run(); } run(); }
      --- a.py
      def go(): pass
      def d(steps):
          return [go() for go in steps]
      --- a.go
      package a
      func start() int { return 1 }
      func e() { start := start(); start() }`,
      ['c -> run', 'e -> start'],
    ));

  test('an unknown receiver gives guesses, and is reported', () =>
    checkCallers(
      `
      --- a.js
      class Cat { speak() {} sharpenClaws() {} }
      class Dog { speak() {} }
      function poke(pet) { pet.speak(); pet.sharpenClaws(); }`,
      ['poke -> Cat.speak (guess)', 'poke -> Dog.speak (guess)', 'poke -> speak?', 'poke -> Cat.sharpenClaws (likely)'],
    ));

  test('cycles of imports, aliases and bases end', () =>
    checkCallers(
      `
      --- a.ts
      export * from './b';
      export { x } from './b';
      type A = B; type B = A;
      class C extends D {} class D extends C {}
      const p = q; const q = p;
      function f(a: A, c: C) { a.g(); c.g(); p.g(); }
      --- b.ts
      export * from './a';
      import { x, g } from './a';
      export { x };
      function h() { x(); g(); }`,
      ['f -> g?', 'f -> g?', 'f -> g?', 'h -> x?', 'h -> g?'],
    ));
});

describe('TypeScript and JavaScript', () => {
  test('receivers are typed through containers, promises, generics and callbacks', () =>
    checkCallers(
      `
      --- a.ts
      class Job { a() {} b() {} c() {} d() {} e() {} f() {} g() {} }
      declare function fetchJob(): Promise<Job | undefined>;
      declare function first<T>(items: T[]): T;
      declare function each(visit: (job: Job) => void): void;
      async function work(jobs: Job[], pair: [string, Job], thing: unknown) {
        (await fetchJob())?.a();
        first(jobs).b();
        each((job) => job.c());
        new Map<string, Job>().get('x')!.d();
        const [, job] = pair;
        job.e();
        for (const job of jobs.filter(Boolean)) job.f();
        if (thing instanceof Job) thing.g();
      }`,
      ['fetchJob', 'first', 'each', ...[...'abcdefg'].map((name) => `Job.${name}`)].map(
        (callee) => `work -> ${callee}`,
      ),
    ));

  test("an arrow function keeps this, and an object's method has its own", () =>
    checkCallers(
      `
      --- a.ts
      class Pool {
        stop() {}
        handle() { return { stop: () => this.stop(), restart() { this.stop(); } }; }
      }`,
      ['Pool.handle.stop -> Pool.stop', 'Pool.handle.restart -> Pool.handle.stop'],
    ));

  test('type guards, a declared this and ReturnType type a receiver', () =>
    checkCallers(
      `
      --- a.ts
      class Cat { a() {} b() {} c() {} }
      declare function isCat(pet: unknown): pet is Cat;
      declare function adopt(): Promise<Cat>;
      function pet(this: Cat, pet: unknown, stray: Awaited<ReturnType<typeof adopt>>) {
        if (isCat(pet)) pet.a();
        this.b();
        stray.c();
      }`,
      ['pet -> isCat', 'pet -> Cat.a', 'pet -> Cat.b', 'pet -> Cat.c'],
    ));

  test('a chain of this keeps the subclass', () =>
    checkCallers(
      `
      --- a.ts
      class Base { named(): this { return this; } build() {} }
      class Sub extends Base { build() { super.build(); } }
      function make(sub: Sub) { sub.named().build(); }`,
      ['Sub.build -> Base.build', 'make -> Base.named', 'make -> Sub.build'],
    ));

  test("a callback's parameters follow from the type that its call must return", () =>
    checkCallers(
      `
      --- a.ts
      interface Door { open(): void }
      interface Factory<T> { make(): T }
      declare function factory<T>(setUp: (made: T) => void): Factory<T>;
      const doors: Factory<Door> = factory((door) => door.open());`,
      ['doors -> factory', 'doors -> Door.open'],
    ));

  test('an object has what is spread into it', () =>
    checkCallers(
      `
      --- a.ts
      export function lift() {}
      --- b.ts
      import * as a from './a';
      const all = { ...a };
      function use() { all.lift(); }`,
      ['use -> lift'],
    ));

  test('a function held in a field is likely', () =>
    checkCallers(
      `
      --- a.js
      function log() {}
      function Task() { this.report = log; }
      Task.prototype.finish = function () { this.report(); };`,
      ['Task.finish -> log (likely)'],
    ));
});

describe('Python', () => {
  test('with, await, aliases, casts and narrowing type a receiver', () =>
    checkCallers(
      `
      --- a.py
      import typing as t
      class Row:
          def a(self): pass
          def b(self): pass
          def c(self): pass
          def d(self): pass
          def e(self): pass
      class Cursor:
          def __enter__(self) -> "Row": ...
      Pair = tuple[str, Row]
      async def fetch() -> Row | None: ...
      async def use(cursor: Cursor, pairs: list[Pair], rows: dict[str, Row], thing):
          with cursor as row:
              row.a()
          (await fetch()).b()
          for _, second in pairs:
              second.c()
          [value.d() for _, value in rows.items()]
          t.cast(Row, thing).e()`,
      ['fetch', ...[...'abcde'].map((name) => `Row.${name}`)].map((callee) => `use -> ${callee}`),
    ));

  test('a diamond is searched in method resolution order', () =>
    checkCallers(
      `
      --- a.py
      class Base:
          def go(self): pass
      class Left(Base): pass
      class Right(Base):
          def go(self): pass
      class Both(Left, Right):
          def use(self): self.go()`,
      ['Both.use -> Right.go'],
    ));

  test("a method does not see its class's names", () =>
    checkCallers(
      `
      --- a.py
      def parse(): pass
      class Reader:
          def parse(self): return parse()`,
      ['Reader.parse -> parse'],
    ));
});

describe('Go', () => {
  test('type switches, maps and several results type a receiver', () =>
    checkCallers(
      `
      --- a.go
      package a
      type Pipe struct{}
      func (Pipe) A() {}
      func (Pipe) B() {}
      func (Pipe) C() {}
      func dial() (int, *Pipe) { return 0, nil }
      func use(x any, pipes map[string]*Pipe) {
        switch v := x.(type) {
        case *Pipe:
          v.A()
        }
        if p, ok := pipes["x"]; ok { p.B() }
        var _, q = dial()
        q.C()
      }`,
      ['use -> Pipe.A', 'use -> Pipe.B', 'use -> dial', 'use -> Pipe.C'],
    ));

  test("a generic receiver's argument reaches its results", () =>
    checkCallers(
      `
      --- a.go
      package a
      type Stack[T any] struct{}
      func (s *Stack[E]) Top() E { panic(0) }
      type Plate struct{}
      func (Plate) Wash() {}
      func use(plates *Stack[Plate]) { plates.Top().Wash() }`,
      ['use -> Stack.Top', 'use -> Plate.Wash'],
    ));

  test("a platform's file calls its own variant, and a loop over a channel is typed", () =>
    checkCallers(
      `
      --- open_linux.go
      package a
      func open() {}
      --- open_windows.go
      package a
      func open() {}
      --- run_windows.go
      package a
      func onWindows() { open() }
      --- run.go
      package a
      type Job struct{}
      func (Job) Do() {}
      func run(jobs chan Job) { open(); for each := range jobs { each.Do() } }`,
      [
        'onWindows -> open_windows.go:open (likely)',
        'onWindows -> open_linux.go:open (guess)',
        'run -> open_linux.go:open (likely)',
        'run -> open_windows.go:open (guess)',
        'run -> Job.Do',
      ],
    ));

  test('of build variants, the default is likely and the others are guesses', () =>
    checkCallers(
      `
      --- fast.go
      //go:build turbo

      package a
      func encode() {}
      --- plain.go
      //go:build !turbo

      package a
      func encode() {}
      --- use.go
      package a
      func use() { encode() }`,
      ['use -> plain.go:encode (likely)', 'use -> fast.go:encode (guess)'],
    ));

  test('a type implements an interface only with all of its methods and their types', () =>
    checkEdges(
      'implements',
      `
      --- a.go
      package a
      type Store interface { Get(key string) int; Drop() }
      type Full struct{}
      func (Full) Get(key string) int { return 0 }
      func (Full) Drop() {}
      type Half struct{}
      func (Half) Drop() {}
      type Odd struct{}
      func (Odd) Get(key int) int { return 0 }
      func (Odd) Drop() {}`,
      ['Full -> Store (likely)', 'Full.Get -> Store.Get (likely)', 'Full.Drop -> Store.Drop (likely)'],
    ));
});

describe('Rust', () => {
  test('bounds, smart pointers, Deref and ? type a receiver', () =>
    checkCallers(
      `
      --- lib.rs
      trait Draw { fn draw(&self); }
      struct Pen; struct Case(Pen);
      impl Pen { fn cap(&self) {} fn find() -> Result<Arc<Self>, ()> { todo!() } }
      impl Deref for Case { type Target = Pen; }
      fn a<T>(shape: T) where T: Draw { shape.draw(); }
      fn b(shape: Box<dyn Draw>) { shape.draw(); }
      fn c(case: &Case) { case.cap(); }
      fn d() -> Result<(), ()> { let pen = Pen::find()?; let pen = pen.clone(); pen.cap(); Ok(()) }`,
      ['a -> Draw.draw', 'b -> Draw.draw', 'c -> Pen.cap', 'd -> Pen.find', 'd -> Pen.cap'],
    ));

  test("an impl that forwards to a library type's own method does not call itself", () =>
    checkCallers(
      `
      --- lib.rs
      use std::net::TcpListener;
      trait Listen { fn accept(&self); }
      impl Listen for TcpListener { fn accept(&self) { Self::accept(self) } }`,
      ['TcpListener.accept -> TcpListener.accept (guess)'],
    ));

  test('derived constructors, match arms, slices and iterators type a receiver', () =>
    checkCallers(
      `
      --- lib.rs
      #[derive(Default)] struct Pen; struct Pens;
      impl Pen { fn a(&self) {} fn b(&self) {} fn c(&self) {} fn d(&self) {} }
      impl Iterator for Pens { type Item = Pen; }
      fn write(maybe: Option<Pen>, all: &[Pen], pens: Pens) {
        Pen::default().a();
        let pen = match maybe { None => return, Some(pen) => pen };
        pen.b();
        for (_, pen) in all.iter().zip(&all[1..]) { pen.c(); }
        pens.for_each(|pen| pen.d());
      }`,
      [...'abcd'].map((name) => `write -> Pen.${name}`),
    ));

  test('a blanket impl serves where its trait is in scope', () =>
    checkCallers(
      `
      --- lib.rs
      mod ext; mod with; mod without;
      --- ext.rs
      pub trait ReadExt { fn slurp(&self) {} }
      impl<T: std::io::Read> ReadExt for T {}
      --- with.rs
      use crate::ext::ReadExt;
      fn a(file: std::fs::File) { file.slurp(); }
      --- without.rs
      fn b(file: std::fs::File) { file.slurp(); }`,
      ['a -> ReadExt.slurp (likely)'],
    ));

  test('of cfg variants, the usual one is likely', () =>
    checkCallers(
      `
      --- lib.rs
      #[cfg(windows)]
      fn open(path: Wide) {}
      #[cfg(unix)]
      fn open(path: Bytes) {}
      fn run() { open(library()); }`,
      ['run -> open:4 (likely)', 'run -> open:2 (guess)'],
    ));

  test('impls of one trait are told apart by their arguments', () =>
    checkCallers(
      `
      --- lib.rs
      struct A; struct B; struct Id;
      impl From<A> for Id { fn from(a: A) -> Id { Id } }
      impl From<B> for Id { fn from(b: B) -> Id { Id } }
      fn make(b: B) { Id::from(b); }`,
      ['make -> Id.from:3'],
    ));
});

describe('Java', () => {
  const printer = `
      --- Printer.java
      class Shape {} class Circle extends Shape {}
      class Printer {
        void print(Object any) {}
        void print(Shape shape) {}
        void print(long number) {}
        void print(String text, Object... rest) {}
        void print(double number) {}
        void print(int numbers[]) {}
        void print(long[] numbers) {}`;

  test.each([
    ['new Circle()', 4],
    ['this', 3],
    ['1', 5],
    ['1 * 0.5', 7],
    ['new int[2]', 8],
    ['(long[]) null', 9],
    ['(int[][]) null', 3],
    ['"a"', 3],
    ['"a" + 1, 2, 3', 6],
  ])('print(%s) selects the overload on line %i', (args, line) =>
    checkCallers(`${printer}\n void use() { print(${args}); } }`, [
      `Printer.use -> Printer.print:${line}`,
      ...(args.includes('Circle') ? ['Printer.use -> Circle'] : []),
    ]),
  );

  test('overloads that cannot be told apart are guesses', () =>
    checkCallers(
      `
      --- A.java
      class A {
        void put(int number) {}
        void put(String text) {}
        void use() { put(Library.value()); }
      }`,
      ['A.use -> A.put:2 (guess)', 'A.use -> A.put:3 (guess)', 'A.use -> put?'],
    ));

  test("an overload that does not fit is a library base's, and one of two hands over to the other", () =>
    checkCallers(
      `
      --- A.java
      class A extends java.io.OutputStream {
        void write(int b) { write(new byte[] {1}); }
        void log(int code) { log(Library.describe(code)); }
        void log(String text) {}
      }`,
      ['A.write -> A.write (guess)', 'A.log -> A.log:4 (likely)', 'A.log -> A.log:3 (guess)'],
    ));

  test("an inner class sees the outer's methods, and a field does not hide a method", () =>
    checkCallers(
      `
      --- A.java
      class A {
        int count() { return 0; }
        class B { int count; int use(int count) { return count(); } }
      }`,
      ['A.B.use -> A.count'],
    ));
});
