import { posix } from 'node:path';
import { clip, oneLine } from '../../common/text.js';
import type { Definition } from '../../model/code.js';
import { assignKeys } from '../../model/definition-keys.js';

const LANGUAGE_OF_EXTENSION: Record<string, string> = {
  md: 'markdown',
  mdx: 'markdown',
  mdc: 'markdown',
  yml: 'yaml',
  txt: 'text',
  htm: 'html',
  jsonc: 'json',
  json5: 'json',
  hs: 'haskell',
  ml: 'ocaml',
  erl: 'erlang',
  clj: 'clojure',
  pl: 'perl',
  ps1: 'powershell',
  mk: 'makefile',
};

/** The language of a file that has no grammar: a well-known name, else its extension. */
export function textLanguage(path: string): string {
  const name = posix.basename(path).toLowerCase();
  const extension = posix.extname(name).slice(1);
  if (Object.hasOwn(LANGUAGE_OF_EXTENSION, extension)) return LANGUAGE_OF_EXTENSION[extension] as string;
  return /^(dockerfile|makefile)\b/.exec(name)?.[1] ?? (extension || 'text');
}

function span(name: string, kind: 'module' | 'section', startLine: number, endLine: number): Definition {
  const lines = { startLine, endLine, nameLine: startLine, docLine: startLine };
  return { name, qualifiedName: name, kind, key: '', parent: -1, signature: '', doc: '', ...lines };
}

/** The definitions of a file without a grammar: the file itself and, for Markdown, a section for each heading. */
export function outlineText(path: string, language: string, lines: readonly string[]): Definition[] {
  const definitions = [span(path, 'module', 1, lines.length)];
  const open: { level: number; position: number; section: Definition }[] = [];
  for (const { level, title, line } of language === 'markdown' ? headingsOf(lines) : []) {
    while ((open.at(-1)?.level ?? 0) >= level) (open.pop()?.section as Definition).endLine = line - 1;
    const outer = open.at(-1);
    const section = { ...span(title, 'section', line, lines.length), parent: outer?.position ?? 0 };
    section.signature = `${'#'.repeat(level)} ${title}`;
    if (outer) section.qualifiedName = `${outer.section.qualifiedName} > ${title}`;
    open.push({ level, position: definitions.length, section });
    definitions.push(section);
  }
  for (const section of definitions.slice(1)) {
    while (section.endLine > section.startLine && !lines[section.endLine - 1]?.trim()) section.endLine--;
  }
  assignKeys(definitions);
  return definitions;
}

function* headingsOf(lines: readonly string[]): Generator<{ level: number; title: string; line: number }> {
  const afterFrontMatter = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
  let fence = '';
  for (let i = afterFrontMatter; i < lines.length; i++) {
    const text = lines[i] as string;
    const marker = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1];
    if (marker && !fence) fence = marker;
    else if (marker?.startsWith(fence) && text.trim() === marker) fence = '';
    if (fence || marker) continue;
    const hashes = /^ {0,3}(#{1,6})\s/.exec(text)?.[1];
    const startsParagraph = /^ {0,3}[^\s>*|<-]/.test(text) && (i === afterFrontMatter || !lines[i - 1]?.trim());
    const underline = startsParagraph ? /^ {0,3}(=+|-{2,})\s*$/.exec(lines[i + 1] ?? '')?.[1] : undefined;
    if (!hashes && !underline) continue;
    const title = clip(oneLine(text.slice(0, 400)).replace(/^#+ | #+$| \{#[^}]*\}$/g, ''), 120);
    if (/[^#]/.test(title)) yield { level: hashes?.length ?? (underline?.startsWith('=') ? 1 : 2), title, line: i + 1 };
  }
}
