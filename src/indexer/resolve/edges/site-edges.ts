import { methodsBehind } from '../../parse/frameworks.js';
import { type Site, type TermId, UNKNOWN } from '../../parse/links.js';
import { refer } from '../evaluator/evaluate.js';
import { wholeExport } from '../evaluator/members.js';
import { isHomeOfType, ofArity } from '../evaluator/namesakes.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import { entityOf, type MaybeValue } from '../symbols/values.js';
import { CallSite } from './call-edges.js';
import { confidenceIn, type EdgeList, isStorage } from './edge-list.js';

const SITES_PER_STEP = 500;

/** Whether the project defines a member's name at all. If not, there is no need to work out the receiver's type. */
function mayLeadAnywhere(context: BindingContext, knownNames: Set<string>, [kind, id]: Site): boolean {
  let term = context.term(context.file, id);
  if (term?.[0] === 'call') term = context.term(context.file, term[1]);
  if (term?.[0] !== 'member') return true;
  const name = term[2];
  if (!knownNames.has(name) && context.holds('definedName', name)) knownNames.add(name);
  const isGenerated = (): boolean =>
    methodsBehind(context.file.grammar.frameworks?.models, name).some((method) => context.holds('definedName', method));
  return knownNames.has(name) || isGenerated() || (kind === 'call' && context.holds('fieldName', name));
}

/** Adds the edge of a site that is a reference, or that names a base type. */
function writeReference(context: BindingContext, list: EdgeList, site: Site): void {
  const { file } = context;
  const [kind, id, from] = site;
  const term = context.term(file, id);
  let value =
    term?.[0] === 'type'
      ? ofArity(refer(context, file, term[1], 'type'), term.length - 2)
      : ofArity(refer(context, file, id), 0);
  const first = entityOf(value);
  if (first?.id === 0 && first.file !== file) value = wholeExport(context, first);
  if (value?.kind !== 'named') return;
  if (term?.[0] === 'lookup') {
    for (const found of value.entities) list.add(kind, site, found, confidenceIn(value));
    return;
  }
  const home = value.entities.find(isHomeOfType);
  const target = home ?? value.entities[0];
  if (!target || target.id === 0 || (site[5] === 'key' && !isStorage(target))) return;
  // An object literal that is given no type is the type that is expected of it.
  if (kind === 'implements' && target.file === file && target.symbol.definition === from) return;
  const isRival = (other: CodeEntity): boolean =>
    !other.symbol.prototype &&
    (target.file.grammar.overloading ? other !== target && other.file === target.file : other.file !== target.file);
  // Languages that list classes and interfaces together leave it to the target to say which is meant.
  const implementsIt =
    kind === 'extends' && target.symbol.kind === 'interface' && !file.definitionKeys[from]?.startsWith('interface');
  list.add(
    implementsIt ? 'implements' : kind,
    site,
    target,
    !home && value.entities.some(isRival) ? 'likely' : confidenceIn(value),
  );
}

/** The file that a value is in or, for a package, those of its files that are in use. */
function filesOf(value: MaybeValue, list: EdgeList): FileSymbols[] {
  if (value?.kind === 'named') return value.entities.slice(0, 1).map(({ file }) => file);
  if (value?.kind !== 'namespace') return [];
  return [...list.reached].filter((file) => file.namespace === value.path || file.lookups.namespaces.has(value.path));
}

/** What an import takes, followed by the module that it takes it from if that is something else. */
function importedTerms(context: BindingContext, site: Site): TermId[] {
  const term = context.term(context.file, site[1]);
  const id = term?.[0] === 'symbol' ? (context.entity(context.file, term[1]).symbol.value ?? UNKNOWN) : site[1];
  const taken = context.term(context.file, id);
  return taken?.[0] === 'member' ? [id, taken[1]] : [id];
}

/** An import leads to the module that it names, and to the file that defines what it takes. */
function writeImports(context: BindingContext, list: EdgeList, sites: Site[]): void {
  const written = new Set<string>();
  for (const site of sites) {
    for (const imported of importedTerms(context, site)) {
      const value = refer(context, context.file, imported);
      for (const file of filesOf(value, list)) {
        const identity = `${site[2]} ${file.path}`;
        if (file === context.file || written.has(identity)) continue;
        list.add('import', site, context.entity(file, 0), confidenceIn(value));
        written.add(identity);
      }
    }
  }
}

/** Turns the sites of the file being bound into edges. Imports come last, when it is known which files are in use. */
export function* writeSites(context: BindingContext, list: EdgeList): Generator<void> {
  const { sites, symbols } = context.uses;
  const knownNames = new Set(
    symbols.filter(({ parent, definition }) => parent > 0 || definition).map(({ name }) => name),
  );
  for (const [at, site] of sites.entries()) {
    if (at % SITES_PER_STEP === SITES_PER_STEP - 1) yield;
    if (site[0] === 'import' || !mayLeadAnywhere(context, knownNames, site)) continue;
    if (site[0] === 'call') new CallSite(context, list, site).write();
    else writeReference(context, list, site);
  }
  writeImports(
    context,
    list,
    sites.filter(([kind]) => kind === 'import'),
  );
}
