// What templates and stores name by a string or a selector. The specifiers are made by src/indexer/templates and by
// grammars/typescript/frameworks.scm.

import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import { doubted, externalPath, firstOf, type MaybeValue, named } from '../symbols/values.js';
import { nearestTo } from './paths.js';
import type { ModuleHost } from './rule.js';

/** The value that the queries registered under a name such as `app-card selector`, in the nearest file that does. */
export function registered(host: ModuleHost, from: FileSymbols, name: string): MaybeValue {
  const all = host.project.globals('', name);
  const file = nearestTo(
    from,
    all.map((entity) => entity.file),
  );
  const entity = all.find((each) => each.file === file);
  return entity && doubted(host.refer(entity.file, entity.symbol.value), all.length > 1 && !name.endsWith(' template'));
}

/** The class of that name in a file or, without a name, the options that it exports by default. */
function componentIn(host: ModuleHost, module: CodeEntity, name: string): MaybeValue {
  if (name) return host.lookUp(module, name, 'value');
  return firstOf(host.project.membersNamed(module, 'default'), ({ file, symbol }) => host.evaluate(file, symbol.value));
}

/** Whether a function is one of a store's `actions`, `mutations` or `getters`, be those a property, a constant or a file. */
function isInSection({ project, evaluate }: ModuleHost, member: CodeEntity, section: string): boolean {
  const object = project.parentOf(member);
  const outer = project.parentOf(object);
  const holdsIt = ({ file, symbol }: CodeEntity): boolean => {
    const value = evaluate(file, symbol.value);
    return value?.kind === 'instance' && value.entity === object;
  };
  const isFileOfSection = outer.id === 0 && new RegExp(`(?:^|/)${section}\\.\\w+$`).test(member.file.path);
  return isFileOfSection || outer.symbol.name === section || project.membersNamed(outer, section).some(holdsIt);
}

/** `cart/add` is the `add` in the file or folder named cart. Without a namespace, a store means its own. */
function storeMember(host: ModuleHost, from: FileSymbols, section: string, path: string): MaybeValue {
  const [name = '', namespace] = path.split('/').reverse();
  const all = host.project.callablesNamed(name).filter((member) => isInSection(host, member, section));
  const isMeant = ({ file }: CodeEntity): boolean =>
    namespace ? file.path.toLowerCase().split(/[/.]/).includes(namespace.toLowerCase()) : file === from;
  const meant = all.filter(isMeant);
  if (meant.length > 0) return doubted(named(meant), meant.length > 1);
  const file = nearestTo(
    from,
    all.map((member) => member.file),
  );
  // Of several in other files, only one in the caller's own folder stands out.
  const isClear =
    all.length === 1 || (!namespace && all.filter((each) => each.file.folder === from.folder).length === 1);
  return isClear ? doubted(named(all.filter((member) => member.file === file))) : undefined;
}

/** Undefined if the specifier is an ordinary one. */
export function findForFramework(
  host: ModuleHost,
  specifier: string,
  module: CodeEntity,
): { value: MaybeValue } | undefined {
  const [, kind, name = ''] =
    /^(component|template|selector|pipe|actions|mutations|getters):(.*)/.exec(specifier) ?? [];
  if (!kind) return undefined;
  if (kind === 'component') return { value: componentIn(host, module, name) };
  if (kind === 'template') return { value: registered(host, module.file, `${name} template`) };
  const isClass = kind === 'selector' || kind === 'pipe';
  const found = isClass ? registered(host, module.file, `${name} ${kind}`) : storeMember(host, module.file, kind, name);
  return { value: found ?? externalPath(name) };
}
