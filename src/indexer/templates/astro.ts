import { codeIn, type OpeningTag, readMarkup } from './markup.js';
import { ScriptWriter } from './script-writer.js';
import type { Translated } from './translation.js';

const FRONTMATTER = /^((?:\s|<!--.{0,500}?-->)*---)([\s\S]*?\n)[ \t]*---/;

function element(out: ScriptWriter, tag: OpeningTag): void {
  const { name, start, attributes, content } = tag;
  if (/^[A-Z][\w.]*$/.test(name)) out.put(start, `${name}(..._);`);
  for (const { value } of attributes) {
    // In quotes, braces are text.
    if (value?.text.startsWith('{') && !/["']/.test(out.text[value.start - 1] ?? ''))
      for (const code of codeIn(value, '{')) out.expression(code);
  }
  if (!content) return;
  // A script runs in the browser, apart from the frontmatter.
  out.put(content.start, '{');
  out.script(tag);
  out.add('}');
}

export function translateAstro(text: string): Translated {
  const out = new ScriptWriter(text);
  const [head = '', fence = '', frontmatter = ''] = FRONTMATTER.exec(text) ?? [];
  out.put(fence.length, frontmatter);
  for (const part of readMarkup(text, '{', head.length)) {
    if (part.kind === 'open') element(out, part);
    else if (part.kind === 'code') out.expression(part);
  }
  return { code: out.code };
}
