import { describe, test } from 'vitest';
import { checkCallers } from './project.js';

describe('Kotlin', () => {
  const TYPES = `
      --- Types.kt
      class Oven {
        fun heat() {}
        fun tray(): Tray = Tray()
      }
      class Tray {
        fun heat() {}
      }`;
  const check = (code: string, expected: string[]) =>
    checkCallers(`${TYPES}\n      --- Use.kt\n${code}\n`, ['Oven.tray -> Tray', ...expected]);

  test('a delegated property has the type of its lambda or of its type argument', () =>
    check(
      `class Cook(val given: Oven) {
        val a by lazy { given }
        val b by lazy(NONE) { given.tray() }
        val c by inject<Tray>()
        fun first() { a.heat() }
        fun second() { b.heat() }
        fun third() { c.heat() }
      }`,
      ['Cook -> Oven.tray', 'Cook.first -> Oven.heat', 'Cook.second -> Tray.heat', 'Cook.third -> Tray.heat'],
    ));

  test('scope functions hand their subject to the lambda, and give back it or the result', () =>
    check(
      `fun a(x: Oven?) { x?.let { it.heat() } }
      fun b(x: Oven) { x.apply { tray() }.heat() }
      fun c(x: Oven) { x.run { this.tray() }.heat() }
      fun d(x: Oven, y: Tray) { with(x) { with(y) { heat(); tray() } } }
      fun e(x: List<Tray>) { x.first().also { tray -> tray.heat() } }
      fun f(x: List<Oven>) { x.map { it.tray() }.forEachIndexed { _, y -> y.heat() } }`,
      [
        ...['a -> Oven.heat', 'b -> Oven.tray', 'b -> Oven.heat', 'c -> Oven.tray', 'c -> Tray.heat'],
        ...['d -> Tray.heat', 'd -> Oven.tray', 'e -> Tray.heat', 'f -> Oven.tray', 'f -> Tray.heat'],
      ],
    ));

  test("a lambda's receiver comes before the class around it", () =>
    check(
      `fun bake(block: Oven.() -> Unit) {}
      fun <T> T.tune(block: T.() -> Unit) {}
      class Cook {
        fun heat() {}
        fun a() { bake { heat() } }
        fun b(x: Tray) { x.tune { heat() } }
        fun c() { repeat(2) { heat() } }
      }`,
      ['Cook.a -> bake', 'Cook.a -> Oven.heat', 'Cook.b -> T.tune', 'Cook.b -> Tray.heat', 'Cook.c -> Cook.heat'],
    ));

  test('require narrows a type', () => check('fun a(x: Any) {\n require(x is Tray)\n x.heat()\n}', ['a -> Tray.heat']));

  test('operators call their functions', () =>
    check(
      `class Rack {
        operator fun get(at: Int): Tray = TODO()
        operator fun plus(other: Rack): Oven = TODO()
      }
      fun a(x: Rack) { x[0].heat() }
      fun b(x: Rack) { (x + x).heat() }`,
      ['a -> Rack.get', 'a -> Tray.heat', 'b -> Rack.plus', 'b -> Oven.heat'],
    ));

  test('types that are written on one line keep their members', () =>
    check(
      `object Keys { object Inner { fun all(): List<Int> = TODO() } }
      class Timer { companion object { fun start() {} } }
      fun use() { Keys.Inner.all(); Timer.start() }`,
      ['use -> Keys.Inner.all', 'use -> Timer.start'],
    ));
});

describe('PHP', () => {
  const check = (code: string, expected: string[]) =>
    checkCallers(
      `
      --- Types.php
      <?php namespace Farm;
      class Cow { function feed() {} }
      class Hen { function feed() {} }
      --- Barn.php
      <?php use Farm\\Cow;
      ${code}`,
      expected,
    );

  test('docblocks give the types that the language cannot', () =>
    check(
      `class Barn {
        /** @var Cow[] */
        private array $cows;
        /** @return array<string, \\Farm\\Hen>|null */
        function coop(): ?array {}
        function a() { $this->cows[0]->feed(); }
        function b() { foreach ($this->coop() as $name => $x) $x->feed(); }
        /**
         * @param int $n How many.
         * @param list<Cow> $all
         */
        function c($n, $all) { array_pop($all)->feed(); }
        function d() { /** @var Cow $x */ $x = make(); $x->feed(); }
      }`,
      ['Barn.a -> Cow.feed', 'Barn.b -> Barn.coop', 'Barn.b -> Hen.feed', 'Barn.c -> Cow.feed', 'Barn.d -> Cow.feed'],
    ));

  test("a template's value may be the project's, and a declared type outweighs a plain comment", () =>
    check(
      `/** @template T
        * @param T $x */
      function a($x) { $x->feed(); }
      /** @param \\Farm\\Hen $x */
      function b(Cow $x) { $x->feed(); }`,
      ['a -> Cow.feed (guess)', 'a -> Hen.feed (guess)', 'a -> feed?', 'b -> Cow.feed'],
    ));
});
