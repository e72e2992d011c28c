import { test } from 'vitest';
import { checkCallers } from './project.js';

test('Pinia, with options and with a setup function', () =>
  checkCallers(
    `
    --- stores.ts
    import { defineStore } from 'pinia'
    export const useCart = defineStore('cart', {
      state: () => ({ items: [] }),
      actions: { add() { this.save() }, save() {} },
    })
    export const useAuth = defineStore('auth', () => {
      function leave() {}
      return { leave }
    })
    --- page.ts
    import { useAuth, useCart } from './stores'
    const { leave } = useAuth()
    function buy() { useCart().add(); leave() }`,
    [
      'useCart.add -> useCart.save',
      'leave -> useAuth',
      'buy -> useCart',
      'buy -> useCart.add',
      'buy -> leave',
      'buy -> useAuth.leave (likely)',
    ],
  ));

test('Zustand, through middleware, slices, selectors and get', () =>
  checkCallers(
    `
    --- store.ts
    import { create, useStore } from 'zustand'
    import { persist } from 'zustand/middleware'
    const fish = () => ({ swim: () => {} })
    const useZoo = create<Zoo>()(persist((set, get) => ({ ...fish(), feed: () => get().open(), open() {} }), {}))
    function a() { const feed = useZoo((zoo) => zoo.feed); feed() }
    function b() { useZoo.getState().swim() }
    function c() { const { open } = useZoo(); open() }
    function d() { useStore(useZoo, (zoo) => zoo.open()) }`,
    [
      'useZoo -> fish',
      'useZoo.feed -> useZoo.open (likely)',
      'a -> useZoo',
      'a -> useZoo.feed',
      'b -> fish.swim',
      'c -> useZoo',
      'c -> useZoo.open',
      'd -> useZoo.open',
    ],
  ));

test("an action of a Redux slice calls the slice's reducer", () =>
  checkCallers(
    `
    --- slice.ts
    import { createSlice } from '@reduxjs/toolkit'
    export const todos = createSlice({ name: 'todos', reducers: { added(state) {}, cleared: () => [] } })
    export const { added } = todos.actions
    --- page.ts
    import { added, todos } from './slice'
    function submit(dispatch) { dispatch(added()); dispatch(todos.actions.cleared()) }`,
    ['submit -> added', 'submit -> todos.added', 'submit -> todos.cleared'],
  ));

test('Vuex finds an action or a mutation by its namespace, and leaves a tie alone', () =>
  checkCallers(
    `
    --- store/cart.js
    export default { mutations: { reset() {} }, actions: { clear({ commit }) { commit('reset') } } }
    --- store/user/actions.js
    export function clear() {}
    --- page.js
    const editor = { reset() {} }
    function a(store) { store.dispatch('cart/clear') }
    function b(store) { store.dispatch('user/clear') }
    function c(store) { store.dispatch('clear'); store.dispatch('reset') }`,
    ['clear -> reset', 'a -> clear', 'b -> clear'],
  ));
