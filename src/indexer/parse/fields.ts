// Fields are listed after a file's other definitions. They hold no code, so their lines stay their type's.
import { pushTo } from '../../common/collections.js';
import type { Definition } from '../../model/code.js';
import { plainKey } from '../../model/definition-keys.js';
import type { Declaration } from './declaration.js';
import type { HeaderReader } from './headers.js';
import type { FileScopes } from './scopes.js';
import type { SyntaxTag } from './tags.js';

/** The listed type that a field belongs to, and the names of what lies between the two. */
interface FieldHome {
  type: number;
  path: string[];
}

/** Not a position in a tuple, an index signature or a computed key. */
const FIELD_NAME = /^(?!\d+$)[^[\]\s]+$/;

function mayBeField({ kind, name, definitionKind, parent, tag }: Declaration): boolean {
  if ((kind !== 'variable' && kind !== 'variant') || definitionKind || !parent || !tag) return false;
  if (tag.is('unlisted') || name === '_' || !FIELD_NAME.test(name)) return false;
  if (kind === 'variant') return true;
  // The properties of an object literal are data. Those of an object type have no value.
  if (parent.kind === 'object') return tag.role === 'field' && !tag.part('value');
  return tag.role === 'field' || (tag.role === 'definition' && parent.isType);
}

class FieldLister {
  /** The fields around the one being placed, for a type that is written inside another's field. */
  private readonly around: Declaration[] = [];

  constructor(private readonly definitions: Definition[]) {}

  /** Fields must be given in source order. */
  homeOf(field: Declaration): FieldHome | undefined {
    const { around } = this;
    while (around.length > 0 && (around.at(-1) as Declaration).end <= field.start) around.pop();
    let holder = field.parent;
    while (holder && holder.definition === undefined && (holder.kind === 'object' || holder.kind === 'variant'))
      holder = holder.outer;
    if (holder?.definition === undefined || holder.kind === 'module') return undefined;
    // An object type in a function's signature or on a variable belongs to no type.
    if (holder !== field.parent && !holder.isType && holder.kind !== 'alias') return undefined;
    const { start } = holder;
    const outer =
      holder === field.parent ? [] : around.filter((each) => each.start > start && each.start < field.start);
    around.push(field);
    return { type: holder.definition, path: outer.map(({ name }) => name) };
  }

  nameIn({ type, path }: FieldHome, name: string): string {
    return [this.definitions[type]?.qualifiedName, ...path, name].join('.');
  }
}

/** The listed member that an assignment only sets: a property, a constant, a bound method or Ruby's `attr_reader`. */
function listedNamesake({ grammar }: FileScopes, field: Declaration): number | undefined {
  const fits = ({ definition, tag, kind }: Declaration): boolean =>
    definition !== undefined &&
    (field.name.startsWith('@') ? !!tag?.is('accessor') : kind === 'variable' || !grammar.separateCallNames);
  return field.parent?.names?.get(field.name.replace(/^@/, ''))?.find(fits)?.definition;
}

/** Of the places that declare one field, the one to show: the type's body, or else a constructor, or else the first. */
function principalOf(declarations: Declaration[], isAssigned: (field: Declaration) => boolean): Declaration {
  const isInConstructor = ({ outer }: Declaration): boolean =>
    !!outer?.closest(({ definitionKind }) => definitionKind === 'constructor');
  return (
    declarations.find((each) => !isAssigned(each)) ??
    declarations.find(isInConstructor) ??
    (declarations[0] as Declaration)
  );
}

/** Adds a file's fields to its definitions, and notes each one's position on all its declarations. */
export function listFields(file: FileScopes, definitions: Definition[], headers: HeaderReader): void {
  const written = new Set(file.tags.all('write').map(({ end }) => end));
  // It is only given a value here, as by `self.total = 0` in a method.
  const isAssigned = ({ outer, parent, nameNode }: Declaration): boolean =>
    outer !== parent && written.has(nameNode?.endIndex ?? -1);
  const lister = new FieldLister(definitions);
  const byName = new Map<string, [Declaration, FieldHome][]>();
  for (const field of file.declarations.filter(mayBeField)) {
    const home = lister.homeOf(field);
    if (!home) continue;
    if (isAssigned(field)) {
      // The assignment is a write as well.
      file.claimed.delete(field.nameNode?.startIndex ?? -1);
      field.field = listedNamesake(file, field);
    }
    if (field.field === undefined) pushTo(byName, lister.nameIn(home, field.name), [field, home]);
  }
  for (const [qualifiedName, entries] of byName) {
    const field = principalOf(
      entries.map(([each]) => each),
      isAssigned,
    );
    const { type } = (entries.find(([each]) => each === field) as [Declaration, FieldHome])[1];
    for (const [each] of entries) each.field = definitions.length;
    const named = { name: field.name, qualifiedName, kind: 'field' as const };
    const header = headers.of(field, field.tag as SyntaxTag);
    definitions.push({ ...named, key: plainKey({ ...named, ...header }), parent: type, ...header });
  }
}
