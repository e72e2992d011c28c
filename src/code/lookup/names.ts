// Finding definitions from the ways that people and agents name them.

import type { Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { isField } from '../../model/code.js';
import { bareName, fieldsOf } from '../graph/fields.js';
import { supersOf } from '../graph/neighbours.js';
import { comparePlaces, isTestCode, isType, withContents } from '../graph/places.js';
import { fieldsNamed, placesNamed, symbolParts } from './symbols.js';

/** What comes along when a name is copied from a declaration or a call. */
const LEAD =
  /^(?:(?:async|class|const|def|enum|field|fn|func|function|interface|new|struct|trait|type) +)+|^(?:this|self|crate|super)(?:\.|::)/;
/** Go's `(c *Context) JSON`, and `(*Context).JSON` in its stack traces. */
const RECEIVER = /\.?\((?:\w+ )?\*?(\w+)\)[. ](?=\w)/;
const TYPE_ARGUMENTS = /(?<=\w)<[\w\s,']*>/g;
const PARAMETERS = /(?<=[^\s(])\(.*\)$/;

const squeezed = (text: string): string => text.replace(/\s+/g, '');
/** `Cart.total` also names `Cart.@total` and `Cart.#total`, and so does `Cart::$total`. */
const unsigned = (path: string): string => path.replace(/\.[@#$]+(?=\w+$)/, '.');

/** The parts of a name, without the rest of its declaration. */
export function partsOfName(text: string): string[] | undefined {
  const dotted = text.replace(LEAD, '').replace(RECEIVER, '.$1.').replace(/^\./, '');
  return symbolParts(dotted.replace(PARAMETERS, '').replace(TYPE_ARGUMENTS, ''));
}

/** The closest fits only: the right letter case beats another, and a full qualified name beats a member of that name. */
export function placesCalled(project: Project, text: string, isInScope: (place: Place) => boolean): Place[] {
  const named = (parts: readonly string[]): Place[] =>
    [...placesNamed(project.index, parts), ...fieldsNamed(project.index, parts)].filter(isInScope);
  // A heading or a test's title may look like a declaration.
  let parts = symbolParts(text) ?? [text.split(' > ').at(-1) as string];
  if (named(parts).length === 0) parts = partsOfName(text) ?? parts;
  let places = named(parts);
  const narrowTo = (keep: (place: Place) => boolean): void => {
    if (places.some(keep)) places = places.filter(keep);
  };
  const hasFullName = ({ definition: { qualifiedName } }: Place): boolean =>
    qualifiedName === text || unsigned(`.${qualifiedName}`).endsWith(unsigned(`.${parts.join('.')}`));
  if (parts.length > 1 && !places.some(hasFullName)) {
    const types = named(parts.slice(0, -1)).filter((type) => isType(type) && type.definition.name === parts.at(-2));
    const inherited = inheritedMembers(project, types, parts.at(-1) as string);
    // `Session.save` is not another class's `save` that happens to be in session.py.
    if (types.length > 0) places = inherited.length > 0 ? inherited : places.filter(isUnder(parts.at(-2) as string));
  }
  narrowTo(({ definition }) => definition.name === parts.at(-1) || definition.name === text);
  narrowTo(({ definition }) => bareName(definition.name) === bareName(parts.at(-1) as string));
  narrowTo(({ definition }) => definition.kind !== 'section');
  // A class and its constructors share a name in many languages.
  narrowTo(({ definition }) => definition.kind !== 'constructor' || parts.at(-1) === parts.at(-2));
  if (parts.length > 1 || text.includes(' > ')) narrowTo(hasFullName);
  narrowTo(({ definition }) => isField(definition) === text.startsWith('field '));
  const parameters = squeezed(PARAMETERS.exec(text)?.[0] ?? '');
  // Empty parentheses only say that it is a function.
  if (parameters.length > 2) narrowTo(({ definition }) => squeezed(definition.signature).includes(parameters));
  return places.sort((a, b) => Number(isTestCode(a)) - Number(isTestCode(b)) || comparePlaces(a, b));
}

function isUnder(qualifier: string): (place: Place) => boolean {
  return ({ file, definition }) => `${file.path}/${definition.qualifiedName}`.split(/[/.]/).includes(qualifier);
}

/** The nearest member of this name along each line of the types' ancestors. A class's beats an interface's. */
function inheritedMembers({ index }: Project, types: readonly Place[], name: string): Place[] {
  const ancestors = new Map(types.map((type) => [type.definition.id, type]));
  const found = { concrete: [] as Place[], declared: [] as Place[] };
  for (const type of ancestors.values()) {
    const { qualifiedName, kind } = type.definition;
    const members = [...withContents(index, type), ...fieldsOf(index, [type])].filter(
      (each) => unsigned(each.definition.qualifiedName) === unsigned(`${qualifiedName}.${name}`),
    );
    found[kind === 'interface' ? 'declared' : 'concrete'].push(...members);
    if (members.length === 0) for (const base of supersOf(index, type)) ancestors.set(base.definition.id, base);
  }
  return found.concrete.length > 0 ? found.concrete : found.declared;
}
