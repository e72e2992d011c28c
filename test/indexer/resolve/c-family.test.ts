import { describe, expect, test } from 'vitest';
import { grammarFor } from '../../../src/indexer/parse/languages.js';
import { parseSource } from '../../../src/indexer/parse/parse-source.js';
import { checkCallers, checkEdges, parse } from './project.js';

describe('headers', () => {
  test.each([
    'enum struct Suit { Hearts };',
    'enum Suit : char { Hearts };',
    'struct Card : Item { int rank; };',
    'struct Card {\n  // The rank; 1 to 13.\n  int rank = 1;\n};',
    'struct Card {\n  int rank;\n  bool beats(Card other) const;\n};',
    'struct Card { int rank{}; };',
    'struct Card {\n  std::string name;\n};',
    'constexpr int kRanks = 13;',
  ])('%j is C++', (text) => expect(grammarFor('card.h', text)?.name).toBe('cpp'));

  test.each([
    'enum suit { HEARTS = 1 };',
    'struct card {\n  int rank : 4; /* ace = 1, as in Card::rank() */\n  void (*play)(int);\n  union { int a; } u;\n};',
    'struct card {\n#if defined(X) && Y == 1\n  LIST_ENTRY(card) link;\n#endif\n  char pad[sizeof(int)];\n};',
  ])('%j is C', (text) => expect(grammarFor('card.h', text)?.name).toBe('c'));
});

test.each([
  [
    'a.hpp',
    'UENUM(BlueprintType)\nenum class Suit : uint8 {\n  Hearts UMETA(ToolTip = "Red (;)"),\n  Clubs = 2 UMETA(Hidden)\n};',
  ],
  ['a.hpp', 'enum class Suit { Hearts LIB_OLD, Clubs API_SINCE(2, 1) = BIT(1) };'],
  ['a.h', 'enum Suit {\n  Hearts,\n  MORE_SUITS(AS_ITEM)\n  Clubs\n};'],
])('macros in an enum leave it and its members whole: %s %j', async (path, text) => {
  const file = await parse(path, `${text}\nvoid deal() {}\n`);
  expect(file?.hasErrors).toBe(false);
  expect(file?.definitions.map(({ name }) => name).sort()).toEqual(['Clubs', 'Hearts', 'Suit', 'deal', path].sort());
});

test("an enum's members are seen around it, unless it is scoped", () =>
  checkEdges(
    'reference',
    `
    --- suits.hpp
    typedef enum { Hearts } Red;
    enum Black { Clubs };
    enum class Rank { Ace };
    --- deal.cpp
    void a() { play(Hearts, Clubs, Ace); }
    void b() { play(Rank::Ace); }`,
    ['a -> Red.Hearts', 'a -> Black.Clubs', 'b -> Rank', 'b -> Rank.Ace'],
  ));

test.each([
  ['static __always_inline __alloc_size(1) void *grab(size_t size) { return 0; }', 'function grab'],
  ['static int __init grab(void) { return 0; }', 'function grab'],
  ['asmlinkage __visible void __sched notrace grab(void) {}', 'function grab'],
  ['static void __printf(1, 2) grab(const char *format, ...) {}', 'function grab'],
  ['static __always_inline struct page *grab(char __user *to) __acquires(lock) { return 0; }', 'function grab'],
  ['static noinline __u32 __grab(__u32 a) { return a; }', 'function __grab'],
  ['static int grab __read_mostly = 3;', 'variable grab'],
  ['static unsigned long __grab;', 'variable __grab'],
  ['struct grab { int a; } __packed;', 'class grab'],
])('the annotations in %j are not definitions', async (text, expected) => {
  const { definitions } = await parseSource('a.c', text);
  const found = definitions.filter(({ kind }) => kind !== 'module' && kind !== 'field');
  expect(found.map(({ kind, name }) => `${kind} ${name}`)).toEqual([expected]);
});

describe('C++', () => {
  const check = (code: string, expected: string[]) =>
    checkCallers(
      `
      --- parts.hpp
      class LOCKABLE Gear { public: void turn() LOCKS_EXCLUDED(mutex) {} };
      struct Belt { void turn() {} };
      --- use.cpp
      #include "parts.hpp"
      ${code}\n`,
      expected,
    );

  test('arrays, iterators, pairs, bindings and smart pointers carry their types', () =>
    check(
      `struct Handle { Belt* operator->() {} Gear& operator[](int) {} };
      auto pick(Gear* all) { return all[1]; }
      void a(std::map<Gear*, Belt> all) { auto it = all.find(0); it->second.turn(); }
      void b(std::map<Gear*, Belt> all) { for (auto& [k, v] : all) k->turn(); }
      void c(std::vector<Belt>::iterator it) { (*it).turn(); }
      void d(Handle h) { h->turn(); h[0].turn(); }
      void e(std::unique_ptr<Gear> p) { pick(p.get()).turn(); }`,
      [
        ...['a -> Belt.turn', 'b -> Gear.turn', 'c -> Belt.turn', 'd -> Belt.turn', 'd -> Gear.turn'],
        ...['e -> pick', 'e -> Gear.turn'],
      ],
    ));

  test("a test with a fixture sees the fixture's members", () =>
    check(
      `struct Rig : testing::Test { Gear part; void reset() {} };
      TEST_F(Rig, Spins) { reset(); part.turn(); }`,
      ['Rig.Spins -> Rig.reset', 'Rig.Spins -> Gear.turn'],
    ));

  test('strings, characters and templates choose their overloads', () =>
    checkCallers(
      `
      --- put.cpp
      void put(char c) {}
      void put(const char* text) {}
      void put(const std::string& text) {}
      template <typename T> void put(T value) {}
      void a() { put('a'); }
      void b() { put("a"); }
      void c(std::string s) { put(s); }
      void d() { put(1.5); }`,
      ['a -> put:1', 'b -> put:2', 'c -> put:3', 'd -> put:4'],
    ));

  test("a function is found in its argument's namespace", () =>
    check(
      `namespace shop { struct Cart {}; void empty(Cart& cart) {} }
      void a(shop::Cart cart) { empty(cart); }`,
      ['a -> empty'],
    ));

  test('friends and the members of an inline namespace belong to the namespace around them', () =>
    check(
      `namespace shop { inline namespace v2 { struct Cart { friend void merge(Cart& cart) {} }; } }
      void a(shop::Cart cart) { shop::merge(cart); }`,
      ['a -> merge'],
    ));

  test("a namespace that a macro opens is likely named after its headers' folder", () =>
    check(
      `#include <shop/cart.hpp>
      void a() { shop::total(); other::total(); }
      --- include/shop/cart.hpp
      SHOP_BEGIN_NAMESPACE
      inline int total() {}
      SHOP_END_NAMESPACE`,
      ['a -> total (likely)'],
    ));

  test('a class of the same name in a file that is not included is not meant', () =>
    check(
      `void a(Belt b) { b.turn(); }
      --- other.cpp
      struct Belt { void snap() {} };`,
      ['a -> Belt.turn'],
    ));

  test('a variable whose arguments are calls is no prototype', () =>
    check('int size() {}\nvoid a() { Buffer buffer(size()); }', ['a -> size']));
});

test("angle brackets also find a library's own header, wherever it lies", () =>
  checkCallers(
    `
    --- src/cards.h
    static inline int rank(void) { return 1; }
    --- test/deal.c
    #include <cards.h>
    int main(void) { return rank(); }`,
    ['main -> rank'],
  ));

describe('build variants of C', () => {
  test("the caller's own platform, or else Linux, is likely", () =>
    checkCallers(
      `
      --- src/aix.c
      void wait(long ms) {}
      --- src/linux.c
      void wait(struct span ms) {}
      --- src/win/wait.c
      void wait(int ms) {}
      --- src/win/loop.c
      void spin(void) { wait(1); }
      --- src/main.c
      int main(void) { wait(1); }`,
      [
        ...[
          'main -> src/linux.c:wait (likely)',
          'main -> src/aix.c:wait (guess)',
          'main -> src/win/wait.c:wait (guess)',
        ],
        ...[
          'spin -> src/win/wait.c:wait (likely)',
          'spin -> src/aix.c:wait (guess)',
          'spin -> src/linux.c:wait (guess)',
        ],
      ],
    ));

  test('so is the branch of an #if that Linux takes', () =>
    checkCallers(
      `
      --- main.c
      #if defined(_WIN32) || (defined(__APPLE__) && HAVE_MACH)
      void now(void) {}
      #elif !defined(__linux__)
      void now(void) {}
      #else
      void now(void) {}
      #endif
      int main(void) { now(); }`,
      ['main -> now:6 (likely)', 'main -> now:2 (guess)', 'main -> now:4 (guess)'],
    ));
});
