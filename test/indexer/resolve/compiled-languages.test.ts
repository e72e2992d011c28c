import { describe, expect, test } from 'vitest';
import { grammarFor } from '../../../src/indexer/parse/languages.js';
import { checkCallers, checkEdges, parse } from './project.js';

async function outline(path: string, text: string): Promise<string[] | undefined> {
  const file = await parse(path, text);
  return file?.definitions
    .slice(1)
    .map(({ qualifiedName, startLine, endLine }) => `${qualifiedName} ${startLine}-${endLine}`);
}

describe('C', () => {
  test('macros and static functions are seen through includes only', () =>
    checkCallers(
      `
       --- util.h
       static inline int twice(int n) { return n * 2; }
       --- all.h
       #include "util.h"
       --- quiet.c
       #define close(fd) 0
       static int read(int fd) { return 0; }
       --- main.c
       #include "all.h"
       int main(void) { close(1); return read(twice(1)); }`,
      ['main -> twice'],
    ));

  test("a system header is not the project's file of that name", () =>
    checkEdges(
      'import',
      `
       --- include/lib/api.h
       --- src/time.h
       --- src/main.c
       #include <time.h>
       #include <lib/api.h>
       `,
      ['src/main.c -> include/lib/api.h'],
    ));

  test('definitions wrapped in macros are found, and an open macro swallows nothing', async () => {
    const text = `#define OPEN(n) int n(void) {
UNUSED(static int wrapped(int n)) { return n; }
typedef struct tag { int n; } tagged;
char **last(void) { return 0; }`;
    expect(await outline('a.c', text)).toEqual(['OPEN 1-1', 'wrapped 2-2', 'tagged 3-3', 'last 4-4', 'tagged.n 3-3']);
  });
});

describe('C++', () => {
  test.each([
    ['namespace a {\n}', 'cpp'],
    ['#include <vector>', 'cpp'],
    ['#ifdef __cplusplus\nextern "C" {\n#endif\n/* a class of errors */\n#include <stdio.h>', 'c'],
  ])('the header %j is %s', (text, name) => {
    expect(grammarFor('a.h', text)?.name).toBe(name);
  });

  test("adding to std does not make its names the project's, and :: passes over members", () =>
    checkCallers(
      `
       --- a.cc
       namespace std { template <> struct hash<int> {}; }
       void copy(int a, int b) {}
       struct File {
         void close() { ::close(1); std::copy(1, 2); }
       };`,
      [],
    ));

  test('a template fits better than a conversion', () =>
    checkCallers(
      `
       --- a.cc
       template <typename T> void fill(T value) {}
       void fill(char value) {}
       void run() { fill(0); }`,
      ['run -> fill:1'],
    ));

  test('a function defined by its qualified name is called, and sees its namespace', () =>
    checkCallers(
      `
       --- a.h
       namespace net { void send(int times = 1); inline void wait() {} }
       --- a.cc
       #include "a.h"
       void net::send(int times) { wait(); }
       --- b.cc
       #include "a.h"
       void run() { net::send(); }`,
      ['net.send -> wait', 'run -> net.send'],
    ));
});

test('a C# extension method is called on its receiver or by its class', () =>
  checkCallers(
    `
     --- A.cs
     static class Text { public static string Shout(this string text, int times) => text; }
     class Use {
       void Member(string text) => text.Shout(1);
       void Static(string text) => Text.Shout(text, 1);
       void Library(StringBuilder text) => text.Shout(1);
     }`,
    ['Use.Member -> Text.Shout', 'Use.Static -> Text.Shout'],
  ));

test('inside a Kotlin extension, the receiver comes before the package', () =>
  checkCallers(
    `
     --- a.kt
     class Client
     fun Client.send(text: String) {}
     fun send(text: String) {}
     fun Client.ping(): Client {
         send("ping")
         return this
     }`,
    ['Client.ping -> Client.send'],
  ));

test("a Scala call reaches a companion's apply, a mixin's method and a self alias", () =>
  checkCallers(
    `
     --- a.scala
     trait Named { def rename(to: String): Unit }
     abstract class Id extends Serializable with Named { self =>
       def reset(): Unit = self.rename("")
     }
     object Id { def apply(n: Int): Id = null }
     object Use { def run(): Unit = Id(1).reset() }`,
    ['Id.reset -> Named.rename', 'Use.run -> Id.apply', 'Use.run -> Id.reset'],
  ));

test("Swift's labels tell an extension's members from the library's", () =>
  checkCallers(
    `
     --- a.swift
     extension URL {
         init(page: Int) {}
         func append(page: Int, twice: Bool = false, done: () -> Void) {}
     }
     func own(url: URL) {
         URL(page: 1)
         url.append(page: 1) { }
     }
     func library(url: URL) {
         URL(string: "")
         url.append(path: "") { }
     }`,
    ['own -> URL.init', 'own -> URL.append', 'library -> append?'],
  ));
