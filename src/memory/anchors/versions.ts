import * as z from 'zod';
import { isFile } from '../../code/graph/places.js';
import { FoveaError } from '../../common/errors.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { AnchorFacts, CodeVersion, Focus, StoredAnchor, StoredVersion } from '../../model/anchor.js';
import { DEFINITION_KINDS } from '../../model/code.js';
import { redactSecrets } from '../../redaction/redact.js';
import { MASK, maskSource } from '../../redaction/source.js';
import { REDACTED } from '../../redaction/values.js';
import { highest } from '../../retrieval/best.js';
import { termsOf } from '../../retrieval/tokens.js';
import { fingerprintOf, PRINT_FORMAT } from './fingerprint.js';
import { type Claim, claimHash, focusOf, needsFocus } from './focus.js';
import { lookalikesOf } from './follow.js';
import { partsOf, statementsIn } from './parts.js';
import type { Worktree } from './worktree.js';

export const MAX_ANCHORS = 20;
export const MAX_VERSIONS = 8;
const MAX_TEXT_LENGTH = 12_000;
const MAX_HEADER_LENGTH = 200;
const TERMS = { kept: 8, weighed: 120 };

/** Where and when a version is confirmed. */
export type Confirmation = Pick<CodeVersion, 'commit' | 'branch' | 'confirmedAt'>;

/** Masked source as it may be stored. Memories travel, so their wider rules apply too. Long code is cut at a line. */
export function keptText(source: string): { text: string; isCut: boolean } {
  // With a margin, so that a secret across the cut is still recognised.
  const { text: redacted, count } = redactSecrets(source.slice(0, MAX_TEXT_LENGTH * 2));
  const text = count > 0 ? redacted.replaceAll(REDACTED, MASK) : redacted;
  if (source.length <= MAX_TEXT_LENGTH && text.length <= MAX_TEXT_LENGTH) return { text, isCut: false };
  return { text: text.slice(0, MAX_TEXT_LENGTH).replace(/\n.*$/, '').toWellFormed(), isCut: true };
}

/** A definition or file as it is now. */
export async function versionAt(
  worktree: Worktree,
  place: Place,
  claim: Claim,
  confirmation: Confirmation,
): Promise<StoredVersion> {
  const { file, definition } = place;
  const { name, qualifiedName, kind, key, nameLine, startLine } = definition;
  const { text, isCut } = keptText(worktree.sourceOf(place));
  const source = worktree.sourceOf(place, 'unmaskedText');
  const line = (source.split('\n', nameLine - startLine + 1).at(-1) ?? '').trim().slice(0, MAX_HEADER_LENGTH);
  const header = line.includes(name) && text.includes(line) ? line : name;
  const words = [...new Set(termsOf(text))].slice(0, TERMS.weighed);
  const version: StoredVersion = {
    path: worktree.storedPath(file.path),
    symbol: isFile(place) ? undefined : { name, qualifiedName, kind, key, header },
    language: file.language,
    fileHash: file.contentHash,
    print: await worktree.fingerprintOf(place),
    terms: highest(words, TERMS.kept, (word) => worktree.project.index.postings.body.weightOf(word)),
    lookalikes: [],
    ...confirmation,
    text,
    textIs: isCut ? 'cut' : text === source ? 'exact' : 'redacted',
  };
  const focus = needsFocus(version, claim) ? focusOf(claim, version, await partsOf(worktree, place)) : undefined;
  return { ...version, focus, lookalikes: await lookalikesOf(worktree, version, place) };
}

/** A version that an earlier release stored or exported, without what today's rules mask. The same one if it has none. */
export function maskedVersion(version: StoredVersion): StoredVersion {
  const masked = maskSource(version.path, version.text);
  if (masked === version.text) return version;
  const { text, isCut } = keptText(masked);
  const { symbol, terms, textIs } = version;
  const left = new Set(termsOf(text));
  return {
    ...version,
    symbol: symbol && { ...symbol, header: text.includes(symbol.header) ? symbol.header : symbol.name },
    terms: terms.filter((term) => left.has(term)),
    text,
    textIs: isCut || textIs === 'cut' ? 'cut' : 'redacted',
  };
}

/** A folder has no code of its own, so it is fresh for as long as it exists. */
export async function folderVersion(path: string, confirmation: Confirmation): Promise<StoredVersion> {
  const print = await fingerprintOf('', '');
  return {
    path,
    isFolder: true,
    language: '',
    fileHash: '',
    print,
    terms: [],
    lookalikes: [],
    ...confirmation,
    text: '',
    textIs: 'exact',
  };
}

/** Adds a confirmed version. The others stay, since each may be what another branch has. */
export function withVersion(anchor: StoredAnchor, version: StoredVersion): StoredAnchor {
  const isKnown = ({ path, symbol, print }: CodeVersion): boolean =>
    path === version.path && symbol?.key === version.symbol?.key && print.hash === version.print.hash;
  if (anchor.versions.some(isKnown))
    return {
      ...anchor,
      versions: anchor.versions.map((each) => (isKnown(each) ? { ...each, focus: version.focus } : each)),
    };
  // The first is kept too: it is the one that a long-lived branch is most likely to have.
  const versions = [...anchor.versions, version];
  if (versions.length > MAX_VERSIONS) versions.splice(1, 1);
  return { ...anchor, versions };
}

/** A version from before the memory was reworded, or from an earlier release, has only its stored text to go by. */
async function currentFocus(version: StoredVersion, claim: Claim): Promise<Focus | undefined> {
  if (!needsFocus(version, claim)) return undefined;
  if (version.focus?.of === claimHash(claim)) return version.focus;
  const focus = focusOf(claim, version, {
    functions: [],
    statements: await statementsIn(version.text, version.language),
  });
  if (version.textIs !== 'cut') return focus;
  return focus.isRule ? { ...focus, lacks: [] } : version.focus;
}

/** What the daemon keeps in memory: no source text, and prints of today's format wherever the text allows. */
export async function factsOfAnchors(anchors: readonly StoredAnchor[], claim: Claim): Promise<AnchorFacts[]> {
  const lighten = async (stored: StoredVersion): Promise<CodeVersion> => {
    const { text, textIs, ...version } = stored;
    const isKept = version.print.format === PRINT_FORMAT || textIs !== 'exact';
    const print = isKept ? version.print : await fingerprintOf(text, version.language, version.symbol?.name);
    return { ...version, print, focus: await currentFocus(stored, claim) };
  };
  return Promise.all(
    anchors.map(async (anchor) => ({ ...anchor, versions: await Promise.all(anchor.versions.map(lighten)) })),
  );
}

const short = z
  .string()
  .max(2000)
  .refine((text) => !text.includes('\0'), 'holds a NUL');
const words = short.transform((text) => redactSecrets(text).text);
const importedVersion = z.object({
  path: short.refine(
    (path) => !/^$|^[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)|\n/.test(path),
    'is not a path inside the project',
  ),
  symbol: z
    .object({ name: short, qualifiedName: short, kind: z.enum(DEFINITION_KINDS), key: short, header: words })
    .optional(),
  isFolder: z.literal(true).optional(),
  language: short,
  fileHash: short,
  print: z.object({ format: z.int(), hash: short, renamedHash: short.optional(), size: z.int(), sketch: short }),
  focus: z
    .object({
      of: short,
      parts: z.array(short).max(100),
      spare: z.int().optional(),
      within: z.array(short).max(100),
      lacks: z.array(words).max(100),
      isRule: z.literal(true).optional(),
      isOfEach: z.literal(true).optional(),
    })
    .optional(),
  terms: z.array(words).max(TERMS.kept),
  lookalikes: z.array(short).max(200),
  commit: z
    .string()
    .regex(/^[0-9a-f]{40,64}$/)
    .optional(),
  branch: words.optional(),
  confirmedAt: z.int().min(0).max(8e15),
  text: z.string().max(MAX_TEXT_LENGTH),
  textIs: z.enum(['exact', 'redacted', 'cut']),
});
const importedAnchors = z
  .array(
    z.object({
      mention: words.optional(),
      repository: z.object({ id: short, name: short }).optional(),
      mayBeGone: z.literal(true).optional(),
      versions: z.array(importedVersion).min(1).max(MAX_VERSIONS),
    }),
  )
  .max(MAX_ANCHORS);

/** Checks the anchors of an imported row. Those without versions are left to `anchorImported`. */
export function checkedAnchors(given: unknown): StoredAnchor[] | undefined {
  const withVersions = [given].flat().filter((anchor) => Object(anchor).versions !== undefined);
  if (withVersions.length === 0) return undefined;
  const { data, error } = importedAnchors.safeParse(withVersions);
  if (!data) {
    const { path = [], message } = error.issues[0] ?? {};
    throw new FoveaError('invalid_argument', `"anchors" is not as Fovea exports it, at ${path.join('.')}: ${message}.`);
  }
  for (const version of data.flatMap(({ versions }) => versions)) {
    const { text, count } = redactSecrets(version.text);
    if (count > 0 && text !== version.text)
      Object.assign(version, { text, textIs: version.textIs === 'cut' ? 'cut' : 'redacted' });
  }
  return data.map((anchor) => ({ ...anchor, versions: anchor.versions.map(maskedVersion) }));
}
