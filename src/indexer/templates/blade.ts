import { pascalCase } from '../../common/casing.js';
import { closingOf, contained } from './brackets.js';
import { type Translated, Translation } from './translation.js';

const TOKEN = new RegExp(
  [
    // Comments, and what is left for the browser.
    /\{\{--.*?(?:--\}\}|$)|@verbatim.*?(?:@endverbatim|$)|@\{\{|@@/,
    /(?:@php\b(?! *\()|<\?php|<\?=)(?<statements>.*?)(?:@endphp|\?>|$)/,
    /(?:\{\{|\{!!)(?<echoed>.*?)(?:\}\}|!!\}|$)/,
    /(?<!\w)@(?<directive>\w+) *(?=\()/,
    /<(?<tag>[a-z][\w.:-]*)/,
    /\s:[\w-]+="(?<bound>[^"]*)"/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gs',
);
const RENDERS = /^(?:include(?:If|When|Unless|First)?|extends|each|component)$/;

/** The statements that stand for a directive with its arguments. */
function statementsOf(directive: string, code: string): string {
  if (directive === 'foreach' || directive === 'forelse') return `foreach (${code}) {}`;
  if (directive === 'for') return `for (${code}) {}`;
  const [first, second] = Array.from(
    code.matchAll(/(?:^|,)\s*\[?['"]([\w.\\/-]+)['"]\s*(?=[,\]]|$)/g),
    (each) => each[1],
  );
  if (directive === 'use' && first) return `use ${first}${second ? ` as ${second}` : ''};`;
  if (directive === 'inject' && second)
    return `$${first} = new \\${second.replace(/^\\/, '').replaceAll('\\\\', '\\')};`;
  return `${RENDERS.test(directive) && first ? `include 'view:${first}';` : ''}[${code}];`;
}

/** `<x-forms.input>` is a class, a view or both. */
function componentOf(tag: string): string {
  const name = /^x-(?!slot\b)([\w.-]+)$/.exec(tag)?.[1];
  if (!name) return '';
  return `new \\App\\View\\Components\\${name.split('.').map(pascalCase).join('\\')}; include 'view:components.${name}';`;
}

export function translateBlade(text: string): Translated {
  const out = new Translation(text);
  out.add('<?php ');
  let [done, lastTag, isBroken] = [0, '', false];
  for (const { 0: token, index, groups: { statements, echoed, directive, tag, bound } = {} } of text.matchAll(TOKEN)) {
    if (index < done) continue;
    if (tag) lastTag = tag;
    // On any other tag, an attribute with a colon is Vue's or Alpine's.
    const expression = echoed ?? (/^(?:x-|livewire:)/.test(lastTag) ? bound : undefined);
    if (statements) out.put(index, `${contained(statements.replace(/^[ \t]*#(?!\[).*/gm, ''))};`);
    else if (expression) out.put(index + Number(!!bound), `[${contained(expression)}];`);
    else if (tag) out.put(index, componentOf(tag));
    else if (directive && !isBroken) {
      done = closingOf(text, index + token.length);
      isBroken = done < 0;
      const code =
        isBroken || /^(?:media|supports|container)$/.test(directive) ? '' : text.slice(index + token.length + 1, done);
      if (code) out.put(index, statementsOf(directive, contained(code)));
    }
  }
  return { code: out.code };
}
