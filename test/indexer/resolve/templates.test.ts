import { describe, expect, test } from 'vitest';
import { parseSource } from '../../../src/indexer/parse/parse-source.js';
import { TRANSLATORS } from '../../../src/indexer/templates/index.js';
import { checkCallers, checkEdges } from './project.js';

describe('Vue', () => {
  test('a loop or a slot hides a function of the script, and a loop has the type of its elements', () =>
    checkCallers(
      `
      --- List.vue
      <template>
        <li :key="row.key()" v-for="(row, at) in rows"><li>{{ at() }}</li>{{ row.label() }}</li>
        <Grid #cell="{ pick }">{{ pick() }}</Grid>
        <p v-if="rows.length < 2" @click="pick(); at() // both">{{ row() }}</p>
      </template>
      <script setup lang="ts">
      class Row { key() {} label() {} }
      const rows: Row[] = []
      function row() {}
      function at() {}
      function pick() {}
      </script>`,
      ['Row.key', 'Row.label', 'at', 'pick', 'row'].map((name) => `List.vue -> ${name}`),
    ));

  test('without setup, a name in the template is a member and not the import of that name', () =>
    checkCallers(
      `
      --- api.js
      export function load() {}
      --- paging.js
      export default { mounted() {}, methods: { nextPage() {} } }
      --- Users.vue
      <template><a @click="load(); nextPage()">{{ store.size() }}</a></template>
      <script>
      import { load } from './api'
      import paging from './paging'
      class Store { size() {} }
      export default defineComponent({
        mixins: [paging],
        data: () => ({ store: new Store() }),
        mounted() { this.load() },
        watch: { query: { handler() { this.nextPage() } } },
        computed: { count() { return this.store.size() } },
        methods: { load() { load() } },
      })
      </script>`,
      [
        'Users.vue -> Users.vue:load',
        'Users.vue -> nextPage',
        'Users.vue -> Store.size',
        'data -> Store',
        'mounted -> Users.vue:load',
        'handler -> nextPage',
        'count -> Store.size',
        'load -> api.js:load',
      ].map((edge) => edge.replace(/\w+\.\w+:/, '')),
    ));

  test("a hook does not override its mixin's, since both run", () =>
    checkEdges('implements', '--- a.js\nconst m = { mounted() {} }\nexport default { mixins: [m], mounted() {} }', []));

  test('a tag calls its component, however that is spelled, exported and registered', () =>
    checkCallers(
      `
      --- UserCard.vue
      <script setup></script>
      --- Old.vue
      <script>export default { name: 'Old' }</script>
      --- Button.vue
      <template><i /></template>
      --- main.js
      import Old from './Old.vue'
      app.component('old-panel', Old)
      --- Page.vue
      <script setup>
      import UserCard from './UserCard.vue'
      import Button from './Button.vue'
      </script>
      <template>
        <user-card />
        <OldPanel></OldPanel>
        <button />
        <!-- <Button /> -->
      </template>`,
      ['Page.vue -> UserCard.vue', 'Page.vue -> Old.vue'],
    ));

  test('a broken expression costs nothing but itself', () =>
    checkCallers(
      `
      --- A.vue
      <template><p :a="f({" :b="f()">{{ </p></template>
      <i18n>{ "x": "{{ g() }}" }</i18n>
      <script setup>function f() { g() } function g() {} // end</script>`,
      ['A.vue -> f', 'f -> g'],
    ));
});

describe('auto-imports', () => {
  const files = `
    --- app/composables/useCart.ts
    export default function () { return { add() {} } }
    --- app/utils/money.ts
    export const cents = () => 1
    --- app/extra/tax.ts
    export function tax() {}
    --- app/lib/other.ts
    export function alert() {}
    --- server/utils/db.ts
    export function query() {}
    --- app/components/shop/cart/CartLine.vue
    <template><i /></template>
    --- app/pages/index.vue
    <script setup>
    const { add } = useCart()
    </script>
    <template><LazyShopCartLine @click="add(cents(), tax(), alert(), query())" /></template>`;

  test('Nuxt imports from its folders and from those that are configured', () =>
    checkCallers(
      `${files}\n    --- nuxt.config.ts\n    export default { imports: { dirs: ['./extra/**'] } }`,
      [
        'add',
        'default (likely)',
        'default.add (likely)',
        'cents (likely)',
        'tax (likely)',
        'app/components/shop/cart/CartLine.vue (likely)',
      ].map((target) => `${target === 'default (likely)' ? 'add' : 'app/pages/index.vue'} -> ${target}`),
    ));

  test('nothing is imported for a project that has no such tool', () =>
    checkCallers(files, ['app/pages/index.vue -> add']));
});

test('an Angular template in a decorator belongs to the class below it', () =>
  checkCallers(
    `
    --- two.ts
    @Component({ selector: 'x-one', template: '<a (click)="delete()">{{ save() }}</a>' })
    export class One { save() {} delete() {} }
    @Component({ template: \`
      <x-one *ngIf="true" (done)="this.save()" />
      <i *ngFor="let save of []">{{ save() }}</i>\` })
    export class Two { save() {} }`,
    ['two.ts -> One.save', 'two.ts -> One.delete', 'two.ts -> One', 'two.ts -> Two.save'],
  ));

test.each([
  ['page.html', '<p (click)="go()">', 'angular'],
  ['page.html', '<p onclick="go()">{{ name }}</p>', undefined],
  ['a.blade.php', '', 'blade'],
])('%s with %s is %s', async (path, text, grammar) => {
  expect((await parseSource(path, text))?.links?.surface.grammar).toBe(grammar);
});

test('a notebook in another language, or one that is cut off, defines nothing wrong', async () => {
  const cell = '{"cell_type": "code", "source": [\n"def f(): pass\\n"\n]}';
  const names = async (text: string) => (await parseSource('a.ipynb', text))?.definitions.map(({ name }) => name);
  expect(await names(`{"cells": [${cell}], "metadata": {"kernelspec": {"language": "R"}}}`)).toEqual(['a.ipynb']);
  expect(await names(`{"cells": [${cell}, {"cell_`)).toEqual(['a.ipynb', 'f']);
  expect(await names('')).toEqual(['a.ipynb']);
});

test.each(Object.keys(TRANSLATORS))('%s reads text that is left open, and adds no lines', (name) => {
  const openers = ['{', '{{', '<a ', '<a b="', '<%', '@if (', '@{<p>', '@x(', '`', '/*', '<!--', '@Component(', '['];
  for (const opener of openers) {
    const text = `<template>${`${opener}\n`.repeat(500)}`;
    expect(TRANSLATORS[name](text, 'a.razor').code.split('\n').length).toBeLessThanOrEqual(501);
  }
});
