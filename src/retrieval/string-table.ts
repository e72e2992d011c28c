import { endsStep, runAtOnce, type Steps } from '../common/steps.js';

/** A character below this takes one byte. Any other takes this byte and two more. */
const ESCAPE = 255;
const SLOTS_PER_STEP = 2 ** 16;

/**
 * Numbers distinct strings from 0. They are given as parts of longer ones, so that none has to be cut out, and kept in
 * typed arrays, which take a third of a `Map`'s room and none of the garbage collector's time.
 */
export class StringTable {
  /** Above every number. */
  size = 0;
  private characters = new Uint8Array(256);
  private used = 0;
  /** By number, where each string starts and ends. */
  private bounds = new Uint32Array(64);
  /** The numbers of dropped strings, which new ones take. */
  private vacant: number[] = [];
  /** Pairs of a hash and one more than its string's number, by open addressing. */
  private slots = new Int32Array(64);

  /** -1 if it is not there. */
  find(text: string): number {
    return (this.slots[this.slotOf(hashOf(text, 0, text.length), text, 0, text.length) + 1] as number) - 1;
  }

  /** Adds it if it is new. */
  numberOf(text: string, start = 0, end = text.length): number {
    const hash = hashOf(text, start, end);
    const slot = this.slotOf(hash, text, start, end);
    const known = this.slots[slot + 1] as number;
    if (known > 0) return known - 1;
    const number = this.append(text, start, end);
    this.slots[slot] = hash;
    this.slots[slot + 1] = number + 1;
    if (this.size * 3 > this.slots.length) runAtOnce(this.spread(this.slots.length * 2));
    return number;
  }

  textOf(number: number): string {
    const [start, end] = [this.bounds[number * 2] as number, this.bounds[number * 2 + 1] as number];
    const text = Buffer.from(this.characters.buffer, start, end - start).toString('latin1');
    if (!text.includes('\xff')) return text;
    return text.replace(/\xff../gs, (wide) => String.fromCharCode((wide.charCodeAt(1) << 8) | wide.charCodeAt(2)));
  }

  /**
   * Drops the other strings without a trace, and gives back spare room. Those that stay keep their numbers. Nothing
   * changes before the last step.
   */
  *retain(isUsed: (number: number) => boolean): Steps {
    const { characters, size } = this;
    const [kept, bounds, isKept] = [new Uint8Array(this.used), new Uint32Array(size * 2), new Uint8Array(size)];
    const vacant: number[] = [];
    let used = 0;
    for (let number = 0; number < size; number++) {
      const [start, end] = [this.bounds[number * 2] as number, this.bounds[number * 2 + 1] as number];
      bounds[number * 2] = used;
      isKept[number] = isUsed(number) ? 1 : 0;
      if (isKept[number]) for (let at = start; at < end; at++) kept[used++] = characters[at] as number;
      else vacant.push(number);
      bounds[number * 2 + 1] = used;
      if (endsStep(number)) yield;
    }
    if (vacant.length > 0) yield* this.spread(this.slots.length, isKept);
    [this.characters, this.used, this.bounds, this.vacant] = [kept.subarray(0, used), used, bounds, vacant];
  }

  /** The slot that holds it, or the empty one where it belongs. */
  private slotOf(hash: number, text: string, start: number, end: number): number {
    const { slots, bounds, characters } = this;
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const next = slots[slot + 1] as number;
      if (next === 0) return slot;
      if (slots[slot] !== hash) continue;
      let own = bounds[next * 2 - 2] as number;
      let at = start;
      for (; at < end; at++) {
        let code = characters[own++] as number;
        if (code === ESCAPE) code = ((characters[own++] as number) << 8) | (characters[own++] as number);
        if (code !== text.charCodeAt(at)) break;
      }
      if (at === end && own === bounds[next * 2 - 1]) return slot;
    }
  }

  private append(text: string, start: number, end: number): number {
    const number = this.vacant.pop() ?? this.size++;
    this.characters = withRoom(this.characters, this.used + (end - start) * 3);
    this.bounds = withRoom(this.bounds, this.size * 2);
    this.bounds[number * 2] = this.used;
    const { characters } = this;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code >= ESCAPE) {
        characters[this.used++] = ESCAPE;
        characters[this.used++] = code >> 8;
      }
      characters[this.used++] = code;
    }
    this.bounds[number * 2 + 1] = this.used;
    return number;
  }

  private *spread(length: number, isKept?: Uint8Array): Steps {
    const slots = new Int32Array(length);
    for (let from = 0; from < this.slots.length; from += SLOTS_PER_STEP) {
      if (from > 0) yield;
      moveSlots(this.slots.subarray(from, from + SLOTS_PER_STEP), slots, isKept);
    }
    this.slots = slots;
  }
}

function moveSlots(old: Int32Array, slots: Int32Array, isKept?: Uint8Array): void {
  const mask = slots.length - 2;
  for (let from = 0; from < old.length; from += 2) {
    const next = old[from + 1] as number;
    if (next === 0 || isKept?.[next - 1] === 0) continue;
    let slot = (old[from] as number) & mask;
    while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
    slots[slot] = old[from] as number;
    slots[slot + 1] = next;
  }
}

/** FNV-1a, with its high bits folded into the low ones that choose a slot. */
function hashOf(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  // V8 passes a number of 31 bits without allocating it.
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

/** The same array if it is long enough, or else a longer copy. */
export function withRoom<List extends Uint8Array | Uint32Array | Int32Array>(list: List, length: number): List {
  if (length <= list.length) return list;
  const longer = new (list.constructor as new (length: number) => List)(length * 2);
  longer.set(list);
  return longer;
}
