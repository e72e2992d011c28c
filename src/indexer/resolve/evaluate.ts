import type { Term, TermId, Want } from '../parse/links.js';
import { callResult, expectedArgument, parameterOf, returnedBy } from './calls.js';
import {
  asAttribute,
  completed,
  elementOf,
  indexOf,
  inLibraryNamespace,
  itemOf,
  keyOf,
  libraryType,
  payloadOf,
  unwrap,
} from './library.js';
import { memberOf } from './members.js';
import { widestOf } from './misfit.js';
import { ruleFor } from './modules/index.js';
import { lookUp } from './names.js';
import { excluding, narrowed } from './narrowing.js';
import type { Session } from './session.js';
import type { Entity, SourceFile } from './source-file.js';
import { instanceOf, selfOf, unionOf, withDefaults } from './types.js';
import {
  derived,
  doubted,
  external,
  firstOf,
  instance,
  isProjects,
  type Maybe,
  type Named,
  named,
  substitute,
} from './values.js';

/** What a term refers to. Imports are followed, but a variable stays the variable. */
export function refer(session: Session, file: SourceFile, id: TermId | undefined, want?: Want): Maybe {
  const term = id === undefined ? undefined : session.term(file, id);
  return term && session.once(term, want ?? 'any', () => compute(session, file, term, want));
}

/** The value of a term. */
export function evaluate(session: Session, file: SourceFile, id: TermId | undefined): Maybe {
  return load(session, refer(session, file, id));
}

/** What an import or a bare re-export stands for, in the sense that its user wants. Anything else is itself. */
export function follow(session: Session, entity: Entity, want: Want): Maybe {
  const { file, symbol } = entity;
  const isAlias = symbol.kind === 'import' || (symbol.hidden && symbol.definition === undefined);
  return isAlias ? refer(session, file, symbol.value, want) : named([entity]);
}

function holdsValue({ symbol }: Entity): boolean {
  return symbol.kind === 'variable' || symbol.kind === 'object' || symbol.kind === 'variant' || !!symbol.getter;
}

/** Reads a variable, a field or a getter. Other values are left as they are. */
export function load(session: Session, value: Maybe): Maybe {
  if (value?.kind !== 'named' || !holdsValue(value.entities[0] as Entity)) return value;
  const holders = value.entities.length === 1 ? value.entities : value.entities.filter(holdsValue);
  const declared = holders.length === 1 ? holders : holders.filter(({ symbol }) => symbol.type !== undefined);
  const content = firstOf(declared.length > 0 ? declared : holders, (entity) => {
    const stored = contentOf(session, entity);
    const held = entity.symbol.attribute ? asAttribute(session, stored) : stored;
    return held?.kind === 'external' && session.library.empty?.includes(held.name) ? undefined : held;
  });
  return derived(substitute(content, value.bindings), value);
}

/** What a variable holds, or what a function returns. */
export function contentOf(session: Session, entity: Entity): Maybe {
  const { file, symbol } = entity;
  if (symbol.kind === 'object' || symbol.extended) return instance(entity);
  if (symbol.kind === 'variant') return instance(session.parentOf(entity));
  return session.once(entity, 'content', () => {
    const type = evaluate(session, file, symbol.type);
    if (!type) return evaluate(session, file, symbol.value);
    return symbol.value === undefined ? type : completed(session, type, () => evaluate(session, file, symbol.value));
  });
}

function operandOf(session: Session, file: SourceFile, term: Term): Maybe {
  return evaluate(session, file, term[1] as TermId);
}

function operandsOf(session: Session, file: SourceFile, term: Term, from: number): Maybe[] {
  return term.slice(from).map((id) => evaluate(session, file, id as TermId));
}

function compute(session: Session, file: SourceFile, term: Term, want: Want | undefined): Maybe {
  switch (term[0]) {
    case 'symbol':
      return follow(session, session.entity(file, term[1]), want ?? 'value');
    case 'name':
      return lookUp(session, session.entity(file, term[1]), term[2], want ?? term[3]);
    case 'import':
      return ruleFor(file).find(session, term[2], session.entity(file, term[1]), want ?? 'value');
    case 'lambda':
      return undefined;
    case 'labelled':
      return operandOf(session, file, term);
    case 'member': {
      const object = operandOf(session, file, term);
      return memberOf(session, object, term[2], want ?? term[3]) ?? inLibraryNamespace(session, object, term[2]);
    }
    case 'self':
    case 'super':
      return selfOf(session, session.entity(file, term[1]), term[0]);
    case 'call':
    case 'new':
      return callResult(session, file, term);
    case 'type': {
      const type = refer(session, file, term[1], 'type');
      return instanceOf(session, type, withDefaults(session, type, operandsOf(session, file, term, 2)));
    }
    case 'applied': {
      const callee = refer(session, file, term[1]);
      if (callee?.kind === 'external') return { ...callee, args: operandsOf(session, file, term, 2) };
      return callee?.kind === 'named'
        ? ({ ...callee, typeArguments: operandsOf(session, file, term, 2) } satisfies Named)
        : callee;
    }
    case 'builtin':
      return libraryType(session, term[1], operandsOf(session, file, term, 2));
    case 'tuple':
    case 'intersection':
      return { kind: term[0], items: operandsOf(session, file, term, 1) };
    case 'union':
      return unionOf(session, operandsOf(session, file, term, 1));
    case 'first':
      return firstOf(term.slice(1).entries(), ([at, id]) => doubted(evaluate(session, file, id as TermId), at > 1));
    case 'branches': {
      const branches = operandsOf(session, file, term, 1);
      return branches.find((branch) => isProjects(branch)) ?? (branches.includes(undefined) ? undefined : branches[0]);
    }
    case 'widest':
      return widestOf(session, operandsOf(session, file, term, 1));
    case 'element':
      return elementOf(session, operandOf(session, file, term));
    case 'key':
      return keyOf(session, operandOf(session, file, term));
    case 'index':
      return indexOf(session, operandOf(session, file, term), term[2]);
    case 'unwrap':
      return unwrap(session, operandOf(session, file, term));
    case 'guarded': {
      const test = operandOf(session, file, term);
      return test?.kind === 'external' && /^(guard|TypeGuard|TypeIs)$/.test(test.name) ? test.args[0] : undefined;
    }
    case 'narrowed':
      return narrowed(session, operandOf(session, file, term), evaluate(session, file, term[2]));
    case 'excluding':
      return excluding(session, operandOf(session, file, term), () => evaluate(session, file, term[2]));
    case 'returned':
      return returnedBy(session, operandOf(session, file, term));
    case 'at':
      return itemOf(session, operandOf(session, file, term), term[2]);
    case 'result': {
      const results = operandOf(session, file, term);
      if (results?.kind === 'tuple') return derived(results.items[term[2]], results);
      return term[2] === 0 || results?.kind === 'external' ? (term[2] === 0 ? results : external()) : undefined;
    }
    case 'parameter':
      return parameterOf(session, operandOf(session, file, term), term[2]);
    case 'payload':
      return payloadOf(session, operandOf(session, file, term), refer(session, file, term[2]), term[3]);
    case 'expected':
      return expectedArgument(session, file, term[1], term[3], () => evaluate(session, file, term[2]));
  }
}
