// Finds where a confirmed version of some code is now. What resembled it back then is never taken for it.

import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { fieldsOf } from '../../code/graph/fields.js';
import { containerOf, distinctPlaces, isFile, moduleOf, placesIn } from '../../code/graph/places.js';
import { pacer } from '../../common/async.js';
import type { CodeIndex, Place } from '../../indexer/index/code-index.js';
import type { CodeVersion } from '../../model/anchor.js';
import type { DefinitionKind } from '../../model/code.js';
import { overloadKey } from '../../model/definition-keys.js';
import { highest } from '../../retrieval/best.js';
import { isSameRenamed, resemblance } from './fingerprint.js';
import type { Worktree } from './worktree.js';

const MAX_FULL_NAMESAKES = 48;
/** Each costs reading a whole file. */
const MAX_FILES_BY_TERMS = 12;
const MAX_LOOKALIKES = 120;
/** Code with fewer tokens than this is too common to recognise by itself. */
const MIN_TELLING_SIZE = 16;
/** The resemblance that changed code must keep. The more of its name and place it has kept, the less. */
const NEEDED = { sameFullName: 0.2, sameName: 0.45, sameFile: 0.5, otherwise: 0.65 };

interface Reach {
  namesakes: number;
  byTerms: number;
  /** How much less resemblance will do. */
  margin: number;
}

const FOLLOWING: Reach = { namesakes: 12, byTerms: 8, margin: 0 };
/** What is just out of reach today may be within it after an edit, or once other candidates are deleted. */
const WARY: Reach = { namesakes: 60, byTerms: 40, margin: 0.15 };

const KIND_FAMILY: Partial<Record<DefinitionKind, DefinitionKind>> = {
  method: 'function',
  constructor: 'function',
  constant: 'variable',
  interface: 'type',
};

export interface CodeMatch extends Place {
  isUnchanged: boolean;
}

/** The definition that has the version's path and name. */
export async function findInPlace(worktree: Worktree, version: CodeVersion): Promise<CodeMatch | undefined> {
  const file = worktree.fileAt(version.path);
  if (!file || file.skipReason) return undefined;
  const { index } = worktree.project;
  const outline = version.symbol?.kind === 'field' ? index.fields(file) : index.outline(file);
  const namesakes = version.symbol
    ? outline.filter(({ qualifiedName }) => qualifiedName === version.symbol?.qualifiedName)
    : outline.slice(0, 1);
  const [only, ...overloads] = namesakes;
  if (only && overloads.length === 0 && file.contentHash === version.fileHash) {
    return { file, definition: only, isUnchanged: true };
  }
  let best: (CodeMatch & { merit: number }) | undefined;
  for (const definition of namesakes) {
    const place = { file, definition };
    const print = await worktree.fingerprintOf(place);
    if (print.hash === version.print.hash) return { ...place, isUnchanged: true };
    if (version.lookalikes.includes(identityOf(worktree, version, place))) continue;
    const merit = resemblance(version.print, print) + Number(definition.key === version.symbol?.key);
    if (merit > (best?.merit ?? -1)) best = { ...place, isUnchanged: false, merit };
  }
  return best && { file, definition: best.definition, isUnchanged: false };
}

/** The code after a move or a rename, if one candidate fits better than all others. */
export async function findMoved(worktree: Worktree, version: CodeVersion): Promise<CodeMatch | undefined> {
  const [best, second] = (await matchesOf(worktree, version, FOLLOWING)).filter(
    (match) => !version.lookalikes.includes(identityOf(worktree, version, match)),
  );
  if (!best || best.merit === second?.merit) return undefined;
  return { file: best.file, definition: best.definition, isUnchanged: best.isUnchanged };
}

/** What could be mistaken for this code once it is gone. */
export async function lookalikesOf(worktree: Worktree, version: CodeVersion, own: Place): Promise<string[]> {
  const identities = (await matchesOf(worktree, version, WARY)).map((match) => identityOf(worktree, version, match));
  const ownIdentity = identityOf(worktree, version, own);
  return [...new Set(identities)].filter((identity) => identity !== ownIdentity).slice(0, MAX_LOOKALIKES);
}

/** As little as tells other code from the version, so that it is still known after a move of its own. */
function identityOf(worktree: Worktree, version: CodeVersion, place: Place): string {
  const { file, definition } = place;
  const path = worktree.storedPath(file.path);
  let identity = definition.qualifiedName;
  if (isFile(place)) identity = path;
  else if (identity === version.symbol?.qualifiedName)
    identity = path === version.path ? overloadKey(definition) : path;
  return createHash('sha256').update(identity).digest('base64url').slice(0, 6);
}

/** Best first. */
async function matchesOf(
  worktree: Worktree,
  version: CodeVersion,
  reach: Reach,
): Promise<(CodeMatch & { merit: number })[]> {
  const { symbol, path } = version;
  const matches: (CodeMatch & { merit: number })[] = [];
  const pace = pacer();
  for (const place of candidatesFor(worktree, version, reach)) {
    await pace();
    const { file, definition } = place;
    const print = await worktree.fingerprintOf(place);
    const inSameFile = file.path === worktree.localPath(path);
    const hasFileName = posix.basename(file.path) === posix.basename(path);
    const hasName = symbol ? definition.name === symbol.name : hasFileName;
    const hasFullName = definition.qualifiedName === symbol?.qualifiedName;
    const isUnchanged = hasName ? print.hash === version.print.hash : isSameRenamed(print, version.print);
    const likeness = isUnchanged ? 1 : resemblance(version.print, print);
    const needed = neededLikeness(version, { hasFullName, hasName, inSameFile });
    if (likeness < needed - reach.margin) continue;
    const closeness = [hasFullName, hasName, inSameFile, hasFileName].filter(Boolean).length;
    const merit =
      Number(isUnchanged) + likeness + closeness / 10 + sharedFolders(worktree.localPath(path), file.path) / 100;
    matches.push({ file, definition, isUnchanged, merit });
  }
  return matches.sort((a, b) => b.merit - a.merit);
}

function neededLikeness(
  { print }: CodeVersion,
  { hasFullName, hasName, inSameFile }: Record<'hasFullName' | 'hasName' | 'inSameFile', boolean>,
): number {
  if (hasFullName) return inSameFile ? 0 : NEEDED.sameFullName;
  if (hasName) return NEEDED.sameName;
  if (print.size < MIN_TELLING_SIZE) return inSameFile ? 1 : Infinity;
  return inSameFile ? NEEDED.sameFile : NEEDED.otherwise;
}

function sharedFolders(a: string, b: string): number {
  const folders = posix.dirname(a).split('/');
  return posix
    .dirname(b)
    .split('/')
    .filter((folder) => folders.includes(folder)).length;
}

function candidatesFor(worktree: Worktree, { symbol, path, terms, language }: CodeVersion, reach: Reach): Place[] {
  const { index } = worktree.project;
  if (symbol?.kind === 'field') {
    const namesakes = index
      .fieldsNamed(symbol.name)
      .filter(({ definition }) => definition.qualifiedName === symbol.qualifiedName);
    const file = worktree.fileAt(path);
    const beside = file ? fieldsOf(index, placesIn(index, file)) : [];
    return distinctPlaces([...namesakes.slice(0, MAX_FULL_NAMESAKES), ...beside]);
  }
  const found = holdersOf(index, terms, symbol ? reach.byTerms : Math.min(reach.byTerms, MAX_FILES_BY_TERMS));
  if (symbol) {
    const file = worktree.fileAt(path);
    const namesakes = index.named(symbol.name);
    const exact = namesakes.filter(({ definition }) => definition.qualifiedName === symbol.qualifiedName);
    found.push(...(namesakes.length > reach.namesakes ? exact.slice(0, MAX_FULL_NAMESAKES) : namesakes));
    if (file) found.push(...placesIn(index, file));
  } else {
    const name = `/${posix.basename(path)}`;
    const namesakes = index.files().filter((file) => !file.skipReason && `/${file.path}`.endsWith(name));
    found.push(...namesakes.slice(0, MAX_FULL_NAMESAKES).map((file) => moduleOf(index, file)));
  }
  const familyOf = (kind: DefinitionKind): DefinitionKind =>
    (Object.hasOwn(KIND_FAMILY, kind) && KIND_FAMILY[kind]) || kind;
  const candidates = found.flatMap((place): Place[] => {
    if (!symbol) return [moduleOf(index, place.file)];
    // The words of a class are in its members.
    for (let each: Place | undefined = place; each && !isFile(each); each = containerOf(index, each)) {
      if (familyOf(each.definition.kind) === familyOf(symbol.kind)) return [each];
    }
    return [];
  });
  // Code that is quoted in the documentation has not moved there.
  const inCode = candidates.filter(({ file }) => file.role !== 'prose' || file.language === language);
  return distinctPlaces(inCode);
}

/** The pieces of code that hold most of these rare words. */
function holdersOf(index: CodeIndex, terms: readonly string[], limit: number): Place[] {
  const counts = new Map<number, number>();
  for (const term of terms)
    index.postings.body.forEachHolder(term, (chunk) => counts.set(chunk, (counts.get(chunk) ?? 0) + 1));
  return highest([...counts], limit, ([, count]) => count).flatMap(([chunk]) => index.chunk(chunk) ?? []);
}
