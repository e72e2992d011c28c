// Reads what a rule's selectors name out of a call.
import { HTTP_METHODS } from '../../../model/entries.js';
import type { Declaration } from '../declaration.js';
import type { FileScopes } from '../scopes.js';
import type { SyntaxNode } from '../syntax.js';
import { type Call, callAt, chainOf } from './calls.js';
import { type ActiveRule, matchOf, type Selector, type Words } from './rules.js';
import { declarationAt, initialValueOf, lastWordOf, symbolAt, textsAt } from './values.js';

const MAX_CHAIN = 30;
const MAX_DESCRIPTION = 200;

/** The words that `=text` may use of a definition. */
export function wordsAbout(file: FileScopes, subject: Declaration | undefined): Words {
  const holder = subject?.closest(({ isType }) => isType);
  const type = subject?.parameters?.[0]?.tag?.part('type');
  const name = subject?.name;
  return {
    definition: name,
    dashed: name?.replace(/(?<=[a-z])(?=[A-Z])|_/g, '-').toLowerCase(),
    class: subject?.ownerName ?? holder?.ownerName ?? holder?.name,
    parameter: type && lastWordOf(file.source.textOf(type)),
  };
}

/** A declaration as it is written, up to its body. */
export function headerOf({ source }: FileScopes, declaration: Declaration | undefined): string {
  if (!declaration?.tag) return '';
  const { start, end, nameNode, tag } = declaration;
  const limit = (nameNode?.endIndex ?? start) + MAX_DESCRIPTION * 2;
  const type = tag.part('type');
  const header = source.text.slice(start, Math.min(tag.part('body')?.startIndex ?? end, limit));
  return type && type.startIndex < start ? `${source.textOf(type)} ${header}` : header;
}

/** A receiver as `on` sees it: the start and the end of its text, then on a new line the declaration of its root. */
function describeReceiver(file: FileScopes, receiver: SyntaxNode | undefined): string {
  if (!receiver) return '';
  const { startIndex: start, endIndex: end } = receiver;
  let root = receiver;
  for (let step = 0; step < MAX_CHAIN; step++) root = callAt(file, root)?.receiver ?? root;
  const { text } = file.source;
  const isLong = end - start > MAX_DESCRIPTION * 2;
  const written = isLong
    ? `${text.slice(start, start + MAX_DESCRIPTION)} ${text.slice(end - MAX_DESCRIPTION, end)}`
    : text.slice(start, end);
  return [written, headerOf(file, declarationAt(file, root))].map((part) => part.replace(/\s+/g, ' ')).join('\n');
}

/** The HTTP method in a word such as `MapGet`, `RequestMethod.POST` or `PostAsJsonAsync`. */
export function methodIn(text: string): string {
  const words = text.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toUpperCase());
  const known = words.find((word) => HTTP_METHODS.includes(word) || word === 'PAGE' || word === 'WS');
  return known ?? (words.includes('DEL') ? 'DELETE' : 'ANY');
}

/** A rule and what it is tried on. */
export class Match {
  readonly words: Words;

  constructor(
    readonly file: FileScopes,
    readonly rule: ActiveRule,
    readonly call: Call | undefined,
    words: Words,
  ) {
    this.words = { call: call?.name, ...words, ...rule.words };
  }

  /** Whether a pattern matches. Its named groups become words. */
  holds(pattern: string | undefined, text: () => string): boolean {
    const groups = pattern === undefined ? {} : matchOf(pattern, text());
    Object.assign(this.words, groups);
    return groups !== undefined;
  }

  node(selector: Selector | undefined): SyntaxNode | undefined {
    return [selector ?? []].flat().flatMap((each) => this.nodesAt(each))[0];
  }

  /** Undefined if the selector finds nothing. */
  texts(selector: Selector | undefined, symbolic = false): string[] | undefined {
    for (const each of [selector ?? []].flat()) {
      if (each === '#') return [...(this.call?.options.keys() ?? [])].slice(0, 1);
      const texts =
        typeof each === 'string' && each.startsWith('=')
          ? this.filled(each.slice(1))
          : this.nodesAt(each).flatMap((node) =>
              symbolic ? (symbolAt(this.file, node) ?? []) : textsAt(this.file, node),
            );
      if (texts.length > 0) return texts;
    }
    return undefined;
  }

  /** The names or paths that the rule accepts. Undefined if there is none, and empty if it accepts none of them. */
  names(): string[] | undefined {
    const { is, name, symbolic, like, unlike, format = '*', keepsSlash } = this.rule;
    return this.texts(name, symbolic)
      ?.filter((each) => matchOf(like, each) && !(unlike && matchOf(unlike, each)))
      .map((each) => (each === '/' && is === 'route' && !keepsSlash ? '' : format.replace('*', () => each)));
  }

  /** Whether the call has the receiver and the arguments that the rule asks for. */
  fitsCall(): boolean {
    const { file, rule, call } = this;
    const written = (): string =>
      rule.target === undefined ? file.source.text.slice(call?.start, call?.end) : (this.node(rule.target)?.text ?? '');
    return this.holds(rule.on, () => describeReceiver(file, call?.receiver)) && this.holds(rule.argument, written);
  }

  methods(): string[] | undefined {
    return this.texts(this.rule.method)?.map(methodIn);
  }

  private filled(template: string): string[] {
    const needed = [...template.matchAll(/\{(\w+)\}/g)].map(([, word]) => this.words[word as string]);
    return needed.includes(undefined) ? [] : [template.replace(/\{(\w+)\}/g, (_, word) => this.words[word] as string)];
  }

  private nodesAt(selector: number | string): SyntaxNode[] {
    const { call } = this;
    if (!call) return [];
    if (typeof selector === 'number') return [call.args.at(selector) ?? []].flat();
    if (selector === '<') return [call.receiver ?? []].flat();
    const named = ({ name }: Call): boolean => name === selector.slice(1);
    if (selector.startsWith('<')) return this.earlierCalls(call).find(named)?.args.slice(0, 1) ?? [];
    if (selector.startsWith('>')) return this.laterCalls(call).find(named)?.args ?? [];
    return [call.options.get(selector) ?? []].flat();
  }

  /** The chain may go on in the value of the variable that it starts with. */
  private earlierCalls(call: Call): Call[] {
    const { file } = this;
    const calls = chainOf(file, call.receiver);
    const root = (calls.at(-1) ?? call).receiver;
    return [...calls, ...chainOf(file, root && initialValueOf(file, declarationAt(file, root)))];
  }

  private laterCalls({ node }: Call): Call[] {
    const calls: Call[] = [];
    for (
      let outer = node.parent;
      outer?.startIndex === node.startIndex && calls.length < MAX_CHAIN;
      outer = outer.parent
    )
      calls.push(...[callAt(this.file, outer) ?? []].flat());
    return calls;
  }
}
