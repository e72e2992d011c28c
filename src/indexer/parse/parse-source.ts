import type { Definition } from '../../model/code.js';
import { TRANSLATORS } from '../templates/index.js';
import { flagWithin } from './build-conditions.js';
import { declare } from './declare.js';
import { listDefinitions } from './definitions.js';
import { findEntries } from './entries/find-entries.js';
import { grammarFor, grammarNamed } from './languages.js';
import type { Surface, Uses } from './links.js';
import { loadGrammar } from './load-grammar.js';
import { skippedSpans } from './preprocessor.js';
import { extractLinks } from './sites.js';
import { blanked, masked, SourceText } from './source-text.js';
import { Tagger } from './tagger.js';

export interface ParsedFile {
  /** In source order, containers first, and then the fields. The first is the file's own `module`, named by its path. */
  definitions: Definition[];
  /** Absent for text that has no grammar. */
  links?: { surface: Surface; uses: Uses };
  /** Whether part of the file could not be parsed. What could be is still listed. */
  hasErrors: boolean;
}

const DEFAULT_TIMEOUT_MS = 10_000;

/** The definitions and links of one file, or undefined when no grammar fits it. Lines must end in `\n`. */
export async function parseSource(
  path: string,
  text: string,
  { timeoutMs = DEFAULT_TIMEOUT_MS }: { timeoutMs?: number } = {},
): Promise<ParsedFile | undefined> {
  const grammar = grammarFor(path, text);
  if (!grammar) return undefined;
  const translated = TRANSLATORS[grammar.template ?? '']?.(text, path);
  let code = translated?.code ?? text;
  for (const pattern of grammar.blank ?? []) {
    const keptOrBlanked = new RegExp(`(${grammar.keep ?? '(?!)'})|${pattern}`, 'gm');
    code = code.replace(keptOrBlanked, (match, kept?: string) => kept ?? blanked(match));
  }

  const loaded = await loadGrammar(grammarNamed(translated?.parser ?? '') ?? grammar);
  const tagger = new Tagger(loaded, path, timeoutMs);
  try {
    const hasErrors = tagger.read(masked(code, grammar.masks), grammar.indentedBodies ?? false);
    const file = declare({ grammar, source: new SourceText(code), tags: tagger.tags });
    for (const span of skippedSpans(translated?.code ?? text, grammar)) flagWithin(file, span);
    const definitions = listDefinitions(file, path, text);
    const entries = findEntries(file, definitions, path);
    const links = extractLinks(file, definitions);
    entries?.adopt(links.uses.sites);
    if (entries) links.surface.wiring = entries.wiring;
    return { definitions, links, hasErrors };
  } finally {
    tagger.close();
  }
}
