// Finds what an entry is about in much less time than parsing it takes. It may report too much, since hashes
// collide and a value may hold the same keys, but never too little. So it only says which entries to parse.

export interface Skimmed {
  /** Hashes of the ids that it writes or erases. */
  ids: number[];
  erased: number[];
  parents: number[];
  firstExpiry: number;
}

/** Within a JSON string every quote is escaped, so no text can pass for one of these. */
const FIELD = /\{"in":"[^"]*","id":"|,"parent":"|,"expiresAt":/g;
const [QUOTE, BACKSLASH, COLON] = [34, 92, 58];

/** `line` is as `encodeEntry` wrote it. */
export function skim(line: Buffer): Skimmed {
  const text = line.toString('latin1');
  const skimmed: Skimmed = { ids: [], erased: [], parents: [], firstExpiry: Infinity };
  FIELD.lastIndex = 0;
  while (FIELD.test(text)) {
    const start = FIELD.lastIndex;
    if (line[start - 1] === COLON) {
      const expiry = Number.parseFloat(text.slice(start, start + 30));
      if (expiry < skimmed.firstExpiry) skimmed.firstExpiry = expiry;
      continue;
    }
    let [end, hash] = [start, 0];
    for (; end < line.length && line[end] !== QUOTE; end += line[end] === BACKSLASH ? 2 : 1)
      hash = Math.imul(hash ^ (line[end] as number), 0x9e3779b1) ^ (hash >>> 15);
    // Small enough for V8 to keep unboxed.
    hash >>= 1;
    const isParent = text.startsWith('"parent":"', start - 10);
    (isParent ? skimmed.parents : skimmed.ids).push(hash);
    if (!isParent && !text.startsWith('","value":', end)) skimmed.erased.push(hash);
  }
  return skimmed;
}
