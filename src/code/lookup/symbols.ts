// Symbol names, as people write them in any language.

import type { Chunk, CodeIndex, Place } from '../../indexer/index/code-index.js';
import { fieldsCalled } from '../graph/fields.js';

const NAME = String.raw`[\p{L}_$~#@][\p{L}\p{N}_$-]*[?!]?`;

const SYMBOL = new RegExp(String.raw`^${NAME}(?:(?:\.|::|->|[#:\\])${NAME})*$`, 'u');

/** The parts of a name as someone would write it in any language: `a.b`, `a::b`, `A#b`, `b()`. */
export function symbolParts(text: string): string[] | undefined {
  const bare = text.replace(/^`|`$/g, '').replace(/\(\)$/, '');
  return bare.length <= 300 && SYMBOL.test(bare) ? bare.split(/\.|::|->|(?<=[^.])[#:\\]/) : undefined;
}

/** Whether a place is within a name's qualifiers, which may be types, folders or a file. */
function isQualifiedBy(parts: readonly string[]): (place: Place) => boolean {
  const qualifiers = parts.slice(0, -1).map((part) => part.toLowerCase());
  return ({ file, definition }) => {
    const around = `${file.path}/${definition.qualifiedName}`.toLowerCase().split(/[/.]/).slice(0, -1);
    return qualifiers.every((part) => part === 'prototype' || around.includes(part));
  };
}

/** The definitions, other than fields, that a name such as `Session.get` could mean. */
export function placesNamed(index: CodeIndex, parts: readonly string[]): Chunk[] {
  const qualified = index.named(parts.at(-1) as string).filter(isQualifiedBy(parts));
  // Some names have dots of their own, such as an Elixir module's.
  return parts.length > 1 ? [...index.named(parts.join('.')), ...qualified] : qualified;
}

export function fieldsNamed(index: CodeIndex, parts: readonly string[]): Place[] {
  return fieldsCalled(index, parts.at(-1) as string).filter(isQualifiedBy(parts));
}
