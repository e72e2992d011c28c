import { translateAngular, translateAngularComponent } from './angular.js';
import { translateAstro } from './astro.js';
import { translateBlade } from './blade.js';
import { translateErb } from './erb.js';
import { translateNotebook } from './notebook.js';
import { translateRazor } from './razor.js';
import { translateSvelte } from './svelte.js';
import type { Translator } from './translation.js';
import { translateVue } from './vue.js';

/** By the name that a manifest gives in `template`. */
export const TRANSLATORS: Record<string, Translator> = {
  angular: translateAngular,
  'angular-component': translateAngularComponent,
  astro: translateAstro,
  blade: translateBlade,
  erb: translateErb,
  notebook: translateNotebook,
  razor: translateRazor,
  svelte: translateSvelte,
  vue: translateVue,
};
