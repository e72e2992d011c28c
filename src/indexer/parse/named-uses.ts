// Uses of a definition by a symbol or a string, as in `before_action :load_user` and `dispatch('cart/add')`.

import { type SiteKind, SPREAD, type TermId, UNKNOWN } from './links.js';
import type { FileScopes } from './scopes.js';
import type { SymbolWriter } from './symbols.js';
import type { SyntaxTag } from './tags.js';

export interface NamedUse {
  kind: SiteKind;
  term: TermId;
  offset: number;
  name: string;
}

function termOf(file: FileScopes, { terms, tables }: SymbolWriter, tag: SyntaxTag, text: string): TermId {
  const scope = file.scopeAt(tag.start);
  const receiver = tag.part('receiver');
  const { prefix } = tag.settings;
  if (prefix) return terms.import(prefix + text, scope);
  if (tag.is('qualified')) {
    const [first = '', ...rest] = text.split(/[.:]/);
    return rest.reduce((term, word) => tables.add(['member', term, word, 'value']), terms.import(first, scope));
  }
  if (receiver || tag.is('anyReceiver'))
    return tables.add(['member', receiver ? terms.value(receiver) : UNKNOWN, text, 'call']);
  return terms.name(text, tag.start, 'call');
}

export function namedUses(file: FileScopes, writer: SymbolWriter): NamedUse[] {
  return file.tags.all('named').flatMap((tag) => {
    const written = file.source.textOf(tag.node);
    const text = new RegExp(tag.settings.spelled ?? '^[:\'"]*([^\'"\\s]+)[\'"]*$').exec(written)?.[1];
    if (!text) return [];
    const named = termOf(file, writer, tag, text);
    const term = tag.is('called') ? writer.tables.add(['call', named, SPREAD]) : named;
    // A path ends with the name, and a selector starts with it.
    const name = (tag.is('qualified') ? /\w*$/ : /[^/:]*(?=:|$)/).exec(text)?.[0] ?? text;
    return { kind: tag.is('called') ? 'call' : 'reference', term, offset: tag.start + written.lastIndexOf(name), name };
  });
}
