import { type CodeSymbol, type Term, type TermId, UNKNOWN } from './links.js';

/** Terms whose result is unknown as soon as their first operand is. A member is kept: its name is worth a guess. */
const STRICT = new Set<Term[0]>([
  'type',
  'element',
  'index',
  'unwrap',
  'returned',
  'at',
  'result',
  'parameter',
  'expected',
]);

/** A file's symbols and terms. Equal terms are stored once. */
export class Tables {
  readonly symbols: CodeSymbol[] = [];
  readonly terms: Term[] = [];
  private readonly ids = new Map<string, TermId>();

  add(term: Term): TermId {
    if (term[1] === UNKNOWN && STRICT.has(term[0])) return UNKNOWN;
    const key = term.join('\0');
    let id = this.ids.get(key);
    if (id === undefined) {
      id = this.terms.push(term) - 1;
      this.ids.set(key, id);
    }
    return id;
  }

  /** Several terms as one, which needs no term of its own when they are all the same. */
  combine(op: 'union' | 'intersection' | 'first', items: TermId[]): TermId {
    const distinct = [...new Set(op === 'union' ? items : items.filter((item) => item !== UNKNOWN))];
    return distinct.length > 1 ? this.add([op, ...distinct]) : (distinct[0] ?? UNKNOWN);
  }
}
