// The index keeps fields apart from other definitions. These bring them in where they are wanted.
import type { CodeIndex, Edge, Place } from '../../indexer/index/code-index.js';

/** A field without the sign that marks it in Ruby, or makes it private in JavaScript. */
export const bareName = (name: string): string => name.replace(/^[@#$]+/, '');

/** The fields of a type, or of all the types among some places. */
export function fieldsOf(index: CodeIndex, places: readonly Place[]): Place[] {
  const files = new Map(places.map(({ file }) => [file.id, file]));
  const holders = new Set(places.map(({ file, definition }) => `${file.id} ${definition.position}`));
  return [...files.values()].flatMap((file) =>
    index
      .fields(file)
      .flatMap((definition) => (holders.has(`${file.id} ${definition.parent}`) ? { file, definition } : [])),
  );
}

export function fieldsCalled(index: CodeIndex, name: string): Place[] {
  const bare = bareName(name);
  return [...new Set([name, bare, `@${bare}`, `#${bare}`])].flatMap((spelling) => index.fieldsNamed(spelling));
}

/** A type's ancestors and its descendants. */
function relativesOf(index: CodeIndex, type: Place): Place[] {
  const isInheritance = ({ kind }: Edge): boolean => kind === 'extends' || kind === 'implements';
  const along = (next: (place: Place) => Place[]): Place[] => {
    const found = new Map([[type.definition.id, type]]);
    for (const place of found.values()) for (const each of next(place)) found.set(each.definition.id, each);
    return [...found.values()].slice(1);
  };
  return [
    ...along((place) =>
      index.edges.from(place).flatMap((edge) => (isInheritance(edge) && index.edges.targetOf(edge)) || []),
    ),
    ...along((place) => index.edges.to(place).flatMap((edge) => (isInheritance(edge) ? edge.from : []))),
  ];
}

/** Languages in which a subtype's field of the same name is another field, which hides the first. */
const HIDING = new Set(['java', 'csharp', 'cpp', 'go', 'rust']);

/** A field that a subclass sets again is still one field, so the uses that are bound to either are uses of both. */
export function usesOfField(index: CodeIndex, field: Place): readonly Edge[] {
  const { file, definition } = field;
  const type = index.outline(file)[definition.parent];
  const own = index.edges.to(field);
  if (!type || HIDING.has(file.language) || definition.name.startsWith('#')) return own;
  const name = bareName(definition.name);
  const namesakes = relativesOf(index, { file, definition: type }).flatMap((relative) =>
    [...index.outline(relative.file), ...index.fields(relative.file)]
      .filter((each) => each.parent === relative.definition.position && bareName(each.name) === name)
      .map((each) => ({ file: relative.file, definition: each })),
  );
  return [...own, ...namesakes.flatMap((place) => index.edges.to(place).filter(({ access }) => access))];
}
