import type { Confidence } from '../../../model/code.js';
import type { Site, TermId } from '../../parse/links.js';
import { accepts, haveSameLabels } from '../evaluator/argument-matching.js';
import { type CallTerm, type ConstructionCallee, calleeOf, type FunctionCallee } from '../evaluator/callee.js';
import { load, refer } from '../evaluator/evaluate.js';
import { lineageOf } from '../evaluator/inheritance.js';
import type { OverloadChoice } from '../evaluator/overloads.js';
import { ownMembers } from '../evaluator/type-members.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import { type ExternalValue, entityOf, type MaybeValue } from '../symbols/values.js';
import { confidenceIn, type EdgeList } from './edge-list.js';
import { guessByName } from './guess-by-name.js';
import { mayMeanLibraryMethod } from './library-namesakes.js';

const MAX_RIVALS = 4;

/** Whether two functions can only be variants of one, such as those in the branches of an `#if`. */
function areVariants(a: CodeEntity, b: CodeEntity): boolean {
  const [first, second] = [a, b].map(({ symbol }) => `${symbol.parent} ${symbol.parameters}`);
  return a.file === b.file && first === second && haveSameLabels(a, b);
}

/** Decides the edges of one call, and how far each can be trusted. */
export class CallSite {
  private readonly term: CallTerm;
  private readonly args: TermId[];
  /** What the call names, before any variable is read. */
  private readonly written: MaybeValue;
  private readonly holder: CodeEntity | undefined;

  constructor(
    private readonly context: BindingContext,
    private readonly list: EdgeList,
    private readonly site: Site,
  ) {
    this.term = context.term(context.file, site[1]) as CallTerm;
    this.args = this.term.slice(2) as TermId[];
    this.written = refer(context, context.file, this.term[1]);
    this.holder = entityOf(this.written);
  }

  write(): void {
    const { context, written, holder } = this;
    // Calling what a field holds reads the field.
    if (holder?.symbol.field !== undefined) this.writeAccess(holder);
    if (holder?.symbol.kind === 'variant') return;
    // A variable that is listed as a definition is what the call names, whatever function it holds.
    if (holder?.symbol.definition !== undefined && (holder.symbol.kind === 'variable' || holder.symbol.getter)) {
      const isAmbiguous = written?.kind === 'named' && written.entities.some(({ file }) => file !== holder.file);
      this.add(holder, isAmbiguous ? 'likely' : confidenceIn(written));
      if (!this.writeTakenMember(holder)) this.writeCallOperator();
      return;
    }
    if (this.writeComponent()) return;
    const callee = calleeOf(context, context.file, this.term);
    if (!callee) this.writeGuesses();
    else if (callee.kind === 'function') this.writeFunction(callee);
    else if (callee.kind === 'construction') this.writeConstruction(callee);
    else if (this.isOnUnknownValue(callee.source)) this.list.leaveUnresolved(this.site);
  }

  private writeAccess(holder: CodeEntity): void {
    const [kind, term, from, line, name, access] = this.site;
    const isSetter = holder.symbol.accessor && this.args.length > 0 && holder.symbol.kind === 'function';
    const site: Site = [kind, term, from, line, name, isSetter ? 'write' : access];
    this.list.add('reference', site, holder, confidenceIn(this.written));
  }

  /** A library may hand back one of the project's values, so a result whose type is unknown is not known to be its own. */
  private isOnUnknownValue({ name, receiver }: ExternalValue): boolean {
    const isMethodCall = this.context.term(this.context.file, this.term[1])?.[0] === 'member';
    return isMethodCall && (name === '' || (receiver?.kind === 'external' && receiver.name === ''));
  }

  /** A tag such as `<UserCard>` calls the file that is that component, be its export the file itself or its options. */
  private writeComponent(): boolean {
    const { context, written } = this;
    const target = written?.kind === 'instance' ? written.entity : this.holder;
    const isWhole = target?.id === 0 || (target?.symbol.kind === 'object' && target.symbol.parent === 0);
    if (!isWhole || !target.file.grammar.filesAreComponents) return false;
    this.add(context.entity(target.file, 0), confidenceIn(written));
    return true;
  }

  /** After `const { save } = useStore()` at the top of a file, a call of `save` also calls the store's function. */
  private writeTakenMember({ file, symbol }: CodeEntity): boolean {
    const { context } = this;
    const value = symbol.value === undefined ? undefined : context.term(file, symbol.value);
    const isTaken = value?.[0] === 'member' && file.grammar.library?.stores;
    const callee = isTaken ? calleeOf(context, context.file, this.term) : undefined;
    if (callee?.kind !== 'function') return false;
    this.writeChoice(callee, confidenceIn(callee.source));
    return true;
  }

  /** Calling an object runs a method that the call does not name, such as `__call__` or `invoke`. */
  private writeCallOperator(): void {
    const { context } = this;
    const callee = load(context, this.written)?.kind === 'instance' && calleeOf(context, context.file, this.term);
    if (callee && callee.kind === 'function') this.writeChoice(callee, confidenceIn(callee.source));
  }

  private add(target: CodeEntity, confidence: Confidence): void {
    this.list.add('call', this.site, target, confidence);
  }

  /** Whether the number of arguments shows that the call means another function, which the project does not define. */
  private isRuledOut(target: CodeEntity): boolean {
    const { context } = this;
    return (
      !!context.file.grammar.strictArity && !target.symbol.getter && !accepts(context, target, context.file, this.args)
    );
  }

  private writeFunction(callee: FunctionCallee): void {
    const { context, holder } = this;
    const variable = holder?.symbol.kind === 'variable' ? holder : undefined;
    if (this.isRuledOut(callee.chosen)) {
      // The call may still mean an overload that the binder did not find.
      if (context.file.grammar.overloading) this.list.leaveUnresolved(this.site);
    } else if (mayMeanLibraryMethod(context, callee.chosen, this.args, this.site[2])) this.add(callee.chosen, 'guess');
    else if (!variable) this.writeChoice(callee, confidenceIn(callee.source));
    else if (load(context, this.written)?.kind === 'instance') this.writeCallOperator();
    else {
      // A field holds this function now, but can be given another.
      const isField = !['module', 'object'].includes(context.parentOf(variable).symbol.kind);
      this.writeChoice(callee, isField ? 'likely' : confidenceIn(callee.source));
    }
  }

  private writeConstruction({ type, choice, source }: ConstructionCallee): void {
    const { context, holder } = this;
    const confidence = holder?.symbol.kind === 'variable' ? 'likely' : confidenceIn(source);
    const base = type.role === 'super' ? lineageOf(context, type)[1] : type;
    const made = base?.kind === 'instance' ? base : undefined;
    const isOwn = made && choice && ownMembers(context, made, choice.chosen.symbol.name).includes(choice.chosen);
    // The compiler writes some constructors itself.
    if (choice && (isOwn || type.role) && !this.isRuledOut(choice.chosen)) this.writeChoice(choice, confidence);
    // `this(…)` and `super(…)` call a constructor without making another object.
    if (made && !(type.role && choice && !holder)) this.add(made.entity, confidence);
  }

  private writeChoice(choice: OverloadChoice, confidence: Confidence): void {
    const isCaller = ({ file, symbol }: CodeEntity): boolean =>
      file === this.context.file && symbol.definition === this.site[2];
    const tied = [choice.chosen, ...choice.rivals];
    // Of two overloads that fit equally, one more often delegates to the other than calls itself.
    const delegates = !choice.isPreferred && tied.length === 2 && tied.some(isCaller);
    if (delegates && isCaller(choice.chosen)) tied.reverse();
    const [chosen = choice.chosen, ...rivals] = tied;
    // Overloads that cannot be told apart are all guesses. Of one function's build variants, one is likely.
    const isUndecided =
      !delegates &&
      !choice.isPreferred &&
      rivals.some((rival) => rival.file === chosen.file && !areVariants(rival, chosen)) &&
      !!chosen.symbol.parameters &&
      !tied.some(({ symbol }) => symbol.conditional) &&
      !chosen.file.grammar.hoisting;
    this.add(chosen, isUndecided ? 'guess' : rivals.length > 0 ? 'likely' : confidence);
    for (const rival of rivals.slice(0, MAX_RIVALS)) this.add(rival, 'guess');
    if (isUndecided && chosen.symbol.kind !== 'constructor') this.list.leaveUnresolved(this.site);
  }

  private writeGuesses(): void {
    const { context } = this;
    let callee = context.term(context.file, this.term[1]);
    if (callee?.[0] === 'applied' || callee?.[0] === 'type') callee = context.term(context.file, callee[1]);
    // A call of a parameter or a local says nothing about definitions of that name.
    if (callee?.[0] !== 'member' && callee?.[0] !== 'name') return;
    const receiver = callee[0] === 'member' ? callee[1] : undefined;
    const found = this.written ? undefined : guessByName(context, callee[2], receiver, this.args);
    for (const target of found?.targets ?? []) this.add(target, found?.isLikely ? 'likely' : 'guess');
    if (!found?.isLikely) this.list.leaveUnresolved(this.site);
  }
}
