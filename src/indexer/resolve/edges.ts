import { posix } from 'node:path';
import type { Confidence, EdgeKind, FileEdge, UnresolvedCall } from '../../common/code.js';
import type { Site, TermId } from '../parse/links.js';
import { type CallTerm, calleeOf } from './calls.js';
import { load, refer } from './evaluate.js';
import { guess } from './guesses.js';
import { ownMembers, wholeExport } from './members.js';
import { accepts, areVariants, type Choice, mayBeTheLibrarys } from './overloads.js';
import type { Session } from './session.js';
import type { Entity, SourceFile } from './source-file.js';
import { lineageOf } from './types.js';
import type { Maybe } from './values.js';

const MAX_RIVALS = 4;
/** How many of a line's edges a new one is compared with, so that a very long line stays cheap. */
const MAX_LOOK_BACK = 40;

function confidenceIn(value: Maybe): Confidence {
  return value?.doubt ? 'likely' : 'exact';
}

/** Whether this is the part of a type that is written in several files which stands in the file named after it. */
function isHomeOfType({ file, symbol }: Entity): boolean {
  if (!file.grammar.partialTypes || symbol.kind !== 'class') return false;
  return posix.parse(file.path).name.replaceAll('_', '').toLowerCase() === symbol.name.toLowerCase();
}

/** Turns the sites of one file into edges. */
export class EdgeWriter {
  readonly edges: FileEdge[] = [];
  readonly unresolved: UnresolvedCall[] = [];
  private readonly imported = new Set<string>();
  /** The files that something here is bound to. */
  private readonly reached = new Set<SourceFile>();

  private readonly localNames: Set<string>;

  constructor(private readonly session: Session) {
    this.localNames = new Set(
      session.uses.symbols.filter(({ parent, definition }) => parent > 0 || definition).map(({ name }) => name),
    );
  }

  writeSites(): void {
    const { sites } = this.session.uses;
    for (const site of sites) {
      if (!this.mayLeadAnywhere(site)) continue;
      if (site[0] === 'call') this.call(site);
      else if (site[0] !== 'import') this.mention(site);
    }
    for (const site of sites) if (site[0] === 'import') this.import(site);
  }

  add(kind: EdgeKind, [, , from, line, name]: Site, target: Entity, confidence: Confidence): void {
    const { file, symbol } = target;
    const toKey = symbol.definition === undefined ? undefined : file.definitionKeys[symbol.definition];
    if (toKey === undefined) return;
    const isRepeat = (edge: FileEdge): boolean =>
      edge.toKey === toKey &&
      edge.toPath === file.path &&
      edge.kind === kind &&
      edge.from === from &&
      edge.name === name;
    for (
      let at = this.edges.length - 1;
      at >= this.edges.length - MAX_LOOK_BACK && this.edges[at]?.line === line;
      at--
    ) {
      if (isRepeat(this.edges[at] as FileEdge)) return;
    }
    if (confidence !== 'guess') this.reached.add(file);
    this.edges.push({ kind, from, toPath: file.path, toKey, line, name, confidence });
  }

  /** Most members are fields or a library's, and their names alone show it, without typing their receivers. */
  private mayLeadAnywhere([kind, id]: Site): boolean {
    const { session } = this;
    let term = session.term(session.file, id);
    if (term?.[0] === 'call') term = session.term(session.file, term[1]);
    if (term?.[0] !== 'member' || kind === 'import') return true;
    const name = term[2];
    return (
      this.localNames.has(name) ||
      session.holds('definedName', name) ||
      (kind === 'call' && session.holds('fieldName', name))
    );
  }

  private refer(id: TermId): Maybe {
    return refer(this.session, this.session.file, id);
  }

  /** A reference or a base. */
  private mention(site: Site): void {
    const [kind, id] = site;
    const term = this.session.term(this.session.file, id);
    let value = term?.[0] === 'type' ? refer(this.session, this.session.file, term[1], 'type') : this.refer(id);
    if (value?.kind === 'named' && value.entities[0]?.id === 0 && value.entities[0].file !== this.session.file)
      value = wholeExport(this.session, value.entities[0]);
    const home = value?.kind === 'named' ? value.entities.find(isHomeOfType) : undefined;
    if (home && value?.kind === 'named') value = { ...value, entities: [home] };
    const target = value?.kind === 'named' ? value.entities[0] : undefined;
    if (value?.kind !== 'named' || !target || target.id === 0) return;
    const isAmbiguous = value.entities.some(
      (other) =>
        !other.symbol.prototype &&
        (target.file.grammar.overloading ? other !== target && other.file === target.file : other.file !== target.file),
    );
    // Languages that list classes and interfaces together leave it to the target to say which is meant.
    const isOfClass = !this.session.file.definitionKeys[site[2]]?.startsWith('interface');
    const edgeKind = kind === 'extends' && isOfClass && target.symbol.kind === 'interface' ? 'implements' : kind;
    this.add(edgeKind, site, target, isAmbiguous ? 'likely' : confidenceIn(value));
  }

  private addChoice(site: Site, choice: Choice, source: Maybe): void {
    // An overload more often hands over to its twin than calls itself.
    const isCaller = ({ file, symbol }: Entity): boolean => file === this.session.file && symbol.definition === site[2];
    const tied = [choice.chosen, ...choice.rivals];
    const handsOver = tied.length === 2 && tied.some(isCaller);
    const [chosen = choice.chosen, ...rivals] = handsOver
      ? tied.toSorted((a, b) => Number(isCaller(a)) - Number(isCaller(b)))
      : tied;
    // Overloads that cannot be told apart are all guesses. Of one function's variants in several files, one is likely.
    const isTied =
      !handsOver &&
      rivals.some((rival) => rival.file === chosen.file && !areVariants(rival, chosen)) &&
      !!chosen.symbol.parameters &&
      !tied.some(({ symbol }) => symbol.conditional) &&
      !chosen.file.grammar.hoisting;
    this.add('call', site, chosen, isTied ? 'guess' : rivals.length > 0 ? 'likely' : confidenceIn(source));
    for (const rival of rivals.slice(0, MAX_RIVALS)) this.add('call', site, rival, 'guess');
    if (isTied && chosen.symbol.kind !== 'constructor') this.leaveUnresolved(site);
  }

  private leaveUnresolved([, , from, line, name]: Site): void {
    this.unresolved.push({ from, line, name });
  }

  private call(site: Site): void {
    const { session } = this;
    const term = session.term(session.file, site[1]) as CallTerm;
    const written = this.refer(term[1]);
    const holder = written?.kind === 'named' ? written.entities[0] : undefined;
    // A variable that is listed as a definition is what the call names, whatever function it holds.
    if (
      holder &&
      (holder.symbol.kind === 'variable' || holder.symbol.getter) &&
      holder.symbol.definition !== undefined
    ) {
      const isAmbiguous = written?.kind === 'named' && written.entities.some(({ file }) => file !== holder.file);
      this.add('call', site, holder, isAmbiguous ? 'likely' : confidenceIn(written));
      return;
    }
    if (holder?.symbol.kind === 'variant') return;
    const callee = calleeOf(session, session.file, term);
    const before = this.edges.length;
    const fits = (target: Entity): boolean =>
      !!target.symbol.getter || accepts(session, target, session.file, term.slice(2) as TermId[]);
    if (callee?.kind === 'function') {
      // A field holds this function now, but can be given another.
      const isIndirect =
        holder?.symbol.kind === 'variable' && !['module', 'object'].includes(session.parentOf(holder).symbol.kind);
      const isCallOperator = holder?.symbol.kind === 'variable' && load(session, written)?.kind === 'instance';
      // With another number of arguments it is another function, which the project does not define.
      if (session.file.grammar.strictArity && !fits(callee.chosen)) {
        // Among overloads it may yet be one that is out of sight.
        if (session.file.grammar.overloading) this.leaveUnresolved(site);
        return;
      }
      if (mayBeTheLibrarys(session, callee.chosen, term.slice(2) as TermId[], site[2]))
        this.add('call', site, callee.chosen, 'guess');
      else if (!isCallOperator)
        this.addChoice(site, callee, isIndirect ? { ...callee.source, doubt: true } : callee.source);
    } else if (callee?.kind === 'construction') {
      const { type, choice, source } = callee;
      const base = type.role === 'super' ? lineageOf(session, type)[1] : type;
      const doubt = holder?.symbol.kind === 'variable' ? { ...type, doubt: true } : source;
      const isOwn =
        base?.kind === 'instance' &&
        choice &&
        ownMembers(session, base, choice.chosen.symbol.name).includes(choice.chosen);
      // The compiler writes some constructors itself.
      const isAnother = choice && session.file.grammar.strictArity && !fits(choice.chosen);
      if (choice && !isAnother && (isOwn || type.role)) this.addChoice(site, choice, doubt);
      if (base?.kind === 'instance' && !(type.role && choice && !holder))
        this.add('call', site, base.entity, confidenceIn(doubt));
    }
    if (!callee && this.edges.length === before) this.guess(site, term, written);
  }

  private guess(site: Site, [, calleeId, ...args]: CallTerm, written: Maybe): void {
    const { session } = this;
    let callee = session.term(session.file, calleeId);
    if (callee?.[0] === 'applied' || callee?.[0] === 'type') callee = session.term(session.file, callee[1]);
    // A call of a parameter or a local says nothing about definitions of that name.
    if (callee?.[0] !== 'member' && callee?.[0] !== 'name') return;
    const receiver = callee[0] === 'member' ? callee[1] : undefined;
    const { targets, isLikely } = written
      ? { targets: [], isLikely: false }
      : guess(session, callee[2], receiver, args);
    for (const target of targets) this.add('call', site, target, isLikely ? 'likely' : 'guess');
    if (!isLikely) this.leaveUnresolved(site);
  }

  /** An import leads to the file it names, to the file that defines what it takes, and to the files of a package in use. */
  private import(site: Site): void {
    const { session } = this;
    const term = session.term(session.file, site[1]);
    const id = term?.[0] === 'symbol' ? (session.entity(session.file, term[1]).symbol.value ?? -1) : site[1];
    const taken = session.term(session.file, id);
    const values = [this.refer(id), ...(taken?.[0] === 'member' ? [this.refer(taken[1])] : [])];
    for (const value of values) {
      let files: SourceFile[] = [];
      if (value?.kind === 'named') files = value.entities.slice(0, 1).map(({ file }) => file);
      else if (value?.kind === 'namespace')
        files = [...this.reached].filter(
          (file) => file.namespace === value.path || file.outliers.namespaces.has(value.path),
        );
      for (const file of files) {
        const identity = `${site[2]} ${file.path}`;
        if (file !== session.file && !this.imported.has(identity))
          this.add('import', site, session.entity(file, 0), confidenceIn(value));
        this.imported.add(identity);
      }
    }
  }
}
