import { camelCase, pascalCase } from '../../common/casing.js';
import { type Attribute, attributeOf, type Markup, type OpeningTag, readMarkup } from './markup.js';
import { ScriptWriter } from './script-writer.js';
import type { Piece, Translated } from './translation.js';

const SLOT = /^(?:v-slot|#|slot-scope$)/;
const LOOP = /^\s*\(?(\{[^}]*\}|\[[^\]]*\]|[\w$]+)(.{0,200}?)\)?\s(?:in|of)\s/s;
/** Those whose capitalised names a script may well hold for another reason. */
const HTML_ELEMENTS = new Set(
  `a address article audio body button canvas circle code component data details dialog div em footer form header i
  iframe image img input label legend line link main map mark menu nav object option output p path picture progress rect
  search section select slot source span summary svg table template text textarea time title track video`.split(/\s+/),
);
/** Where the declaration of the instance's members goes, once it is known which are used. */
const MEMBERS = '/*\0*/';

class VueWriter extends ScriptWriter {
  private readonly scriptWords: Set<string>;
  /** With `<script setup>` the template sees the script's names. Without, it sees the instance's members. */
  private readonly hasSetup: boolean;
  private readonly markup: Markup[];
  private readonly components = new Set<string>();
  /** How many elements are open of the top-level one, such as `template` or `i18n`. */
  private depth = 0;
  private section = '';

  constructor(text: string) {
    super(text);
    this.markup = [...readMarkup(text, '{{')];
    const scripts = this.markup.flatMap((part) => (part.kind === 'open' && part.name === 'script' ? part : []));
    this.hasSetup = scripts.length === 0 || scripts.some((tag) => attributeOf(tag, 'setup') !== undefined);
    this.scriptWords = new Set(scripts.flatMap(({ content }) => content?.text.match(/[\w$]+/g) ?? []));
  }

  translate(): Translated {
    for (const part of this.markup) {
      if (part.kind === 'open') this.openTag(part);
      else if (part.kind === 'close') this.closeTag(part.name);
      else if (part.kind === 'code' && this.section === 'template') this.expression(part);
    }
    // A component is the script's own name, and no member of the instance.
    for (const component of this.components) this.names.delete(component);
    const { code, parser } = this.finish();
    return { code: code.replace(MEMBERS, () => this.membersOf('component:')), parser };
  }

  private openTag(tag: OpeningTag): void {
    if (tag.content) this.rawSection(tag, tag.content);
    else if (this.section === 'template') this.element(tag);
    else if (!this.section && !tag.isEmpty) this.openSection(tag);
    if (tag.name === this.section && !tag.isEmpty) this.depth++;
  }

  private openSection({ name, start }: OpeningTag): void {
    this.section = name;
    if (name !== 'template') return;
    this.open(start, name);
    if (!this.hasSetup) this.add(MEMBERS);
  }

  private closeTag(name: string): void {
    this.close(name);
    if (name !== this.section || --this.depth > 0) return;
    this.closeAll();
    this.section = '';
  }

  private rawSection(tag: OpeningTag, { text, start }: Piece): void {
    // A script is never inside a template that is whole.
    this.closeAll();
    this.script(tag);
    if (tag.name !== 'style' || !this.hasSetup) return;
    for (const { 1: code = '', index } of text.matchAll(/v-bind\(['"]?([\w$.]+)/g))
      this.expression({ text: code, start: start + index });
  }

  private element(tag: OpeningTag): void {
    const declares = tag.attributes.some(({ name, value }) => value && (name === 'v-for' || SLOT.test(name)));
    if (declares) this.open(tag.start, tag.name);
    else this.pass(tag);
    const component = this.componentName(tag.name);
    if (component) this.put(tag.start, `${component}(..._);`);
    this.components.add(component);
    for (const attribute of tag.attributes) this.attribute(attribute);
    if (declares && tag.isEmpty) this.close(tag.name);
  }

  /** The name that the script knows a tag by. A single word in lower case is HTML's, unless the script has it. */
  private componentName(tag: string): string {
    if (!/^[\w.-]+$/.test(tag)) return '';
    if (tag.includes('.')) return tag;
    const [pascal, camel] = [pascalCase(tag), camelCase(tag)];
    if (!/[A-Z-]/.test(tag)) return this.scriptWords.has(pascal) && !HTML_ELEMENTS.has(tag) ? pascal : '';
    return !this.scriptWords.has(pascal) && /^[a-z]/.test(tag) && this.scriptWords.has(camel) ? camel : pascal;
  }

  private attribute({ name, start, value }: Attribute): void {
    const directive = /^v-[\w-]+/.exec(name)?.[0];
    const custom = directive && camelCase(directive);
    if (custom && this.hasSetup && this.scriptWords.has(custom)) this.expression({ text: custom, start });
    // `:user-id` is short for `:user-id="userId"`.
    if (!value) {
      if (/^:[\w-]+$/.test(name)) this.expression({ text: camelCase(name.slice(1)), start });
    } else if (name === 'v-for') this.loopOf(value);
    else if (SLOT.test(name)) this.locals(value.text.replace(/(?<=[}\w])\s*:\s*(?:\{[^}]*\}|any)\s*$/, ''));
    else if (/^(?:@|v-on:)/.test(name)) this.statement('{', value, '}');
    else if (directive || /^[:.]/.test(name)) this.expression(value);
    else if (name === 'ref' && this.hasSetup && this.scriptWords.has(value.text)) this.expression(value);
  }

  private loopOf({ text, start }: Piece): void {
    const [head, variable = '', others = ''] = LOOP.exec(text) ?? [];
    if (!head) return;
    this.loop(variable, { text: text.slice(head.length), start: start + head.length });
    this.locals(others);
  }
}

export function translateVue(text: string): Translated {
  return new VueWriter(text).translate();
}
