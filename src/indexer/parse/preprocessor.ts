// Which branches of `#if` are left out of the usual build. Nothing is expanded, so most conditions stay undecided.
import type { Grammar } from './manifest.js';
import type { SourceSpan } from './source-text.js';

const DIRECTIVE = /^[ \t]*#[ \t]*(ifn?def|if|elif|else|endif)\b((?:\\\n|.)*)/gm;
/** Truth is 1 or 0, so that `&&` is the minimum and `||` the maximum. */
const UNDECIDED = 0.5;
const MAX_CONDITION = 1000;

function truthOf(condition: string, truthOfName: (name: string) => number): number {
  const reduce = (flat: string): number =>
    Math.max(
      ...flat.split('||').map((all) =>
        Math.min(
          ...all.split('&&').map((operand) => {
            const [, not, name = ''] = /^(!?)([\w.]+)$/.exec(operand) ?? [];
            const truth = /^\d/.test(name) ? Math.min(1, Number.parseFloat(name)) : truthOfName(name);
            return not ? 1 - truth : truth;
          }),
        ),
      ),
    );
  let text = condition.slice(0, MAX_CONDITION).replace(/\/[/*].*|\bdefined\b|[\s\\]/g, '');
  for (let inner = /\([^()]*\)/.exec(text); inner; inner = /\([^()]*\)/.exec(text))
    text = text.replace(inner[0], String(reduce(inner[0].slice(1, -1))));
  return reduce(text);
}

/** The spans of a file that the preprocessor is known to skip in the usual build. */
export function skippedSpans(text: string, { usualBuild, unusualBuild }: Grammar): SourceSpan[] {
  if (!usualBuild || !unusualBuild) return [];
  const [usual, unusual] = [new RegExp(usualBuild), new RegExp(unusualBuild)];
  const truthOfName = (name: string): number => (usual.test(name) ? 1 : unusual.test(name) ? 0 : UNDECIDED);
  const spans: SourceSpan[] = [];
  const open: { isTaken: boolean; skippedFrom?: number }[] = [];
  for (const { 1: directive = '', 2: condition = '', index } of text.matchAll(DIRECTIVE)) {
    const before = directive.startsWith('if') ? undefined : open.pop();
    if (before?.skippedFrom !== undefined) spans.push({ start: before.skippedFrom, end: index });
    if (directive === 'endif') continue;
    const truth = directive === 'else' ? 1 : truthOf(`${directive === 'ifndef' ? '!' : ''}${condition}`, truthOfName);
    const isSkipped = before?.isTaken || truth === 0;
    open.push({ isTaken: before?.isTaken || truth === 1, skippedFrom: isSkipped ? index : undefined });
  }
  return spans;
}
