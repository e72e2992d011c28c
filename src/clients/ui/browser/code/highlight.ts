import hljs from 'highlight.js/lib/core';
import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import dart from 'highlight.js/lib/languages/dart';
import elixir from 'highlight.js/lib/languages/elixir';
import erb from 'highlight.js/lib/languages/erb';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import kotlin from 'highlight.js/lib/languages/kotlin';
import lua from 'highlight.js/lib/languages/lua';
import markdown from 'highlight.js/lib/languages/markdown';
import objectivec from 'highlight.js/lib/languages/objectivec';
import php from 'highlight.js/lib/languages/php';
import protobuf from 'highlight.js/lib/languages/protobuf';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import scala from 'highlight.js/lib/languages/scala';
import sql from 'highlight.js/lib/languages/sql';
import swift from 'highlight.js/lib/languages/swift';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';

const LANGUAGES = {
  bash,
  c,
  cpp,
  csharp,
  css,
  dart,
  elixir,
  erb,
  go,
  ini,
  java,
  javascript,
  json,
  kotlin,
  lua,
  markdown,
  objectivec,
  php,
  protobuf,
  python,
  ruby,
  rust,
  scala,
  sql,
  swift,
  typescript,
  xml,
  yaml,
};
for (const [name, language] of Object.entries(LANGUAGES)) hljs.registerLanguage(name, language);
hljs.registerAliases(['vue', 'svelte', 'astro', 'cshtml', 'razor'], { languageName: 'xml' });
hljs.registerAliases(['m'], { languageName: 'objectivec' });
hljs.registerAliases(['ipynb'], { languageName: 'json' });

/** Beyond these, colouring would hold up the page. */
const MAX = { text: 200_000, line: 2000 };
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': "'" };

export interface HighlightedSpan {
  text: string;
  /** Such as `keyword` or `string`. */
  scope?: string;
}

/** Source as lines of tokens. The highlighter's markup is taken apart here, and never given to the browser. */
export function highlight(source: string, path: string): HighlightedSpan[][] {
  const language = path.split('.').at(-1) ?? '';
  const plain = source.split('\n');
  if (!hljs.getLanguage(language) || source.length > MAX.text || plain.some(({ length }) => length > MAX.line)) {
    return plain.map((text) => [{ text }]);
  }
  const lines: HighlightedSpan[][] = [[]];
  const scopes: string[] = [];
  const { value } = hljs.highlight(source, { language, ignoreIllegals: true });
  for (const [piece, scope] of value.matchAll(/<span class="(?:hljs-)?([^"]*)">|<\/span>|\n|[^<\n]+/g)) {
    if (scope !== undefined) scopes.push(scope);
    else if (piece === '</span>') scopes.pop();
    else if (piece === '\n') lines.push([]);
    else
      lines
        .at(-1)
        ?.push({ text: piece.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity), scope: scopes.at(-1) });
  }
  return lines;
}
