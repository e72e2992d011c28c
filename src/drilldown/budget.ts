/** The room in a text reply. Some hosts cut the middle out of anything larger. */
export interface Budget {
  bytes: number;
  lines: number;
}

export const REPLY_BUDGET: Budget = { bytes: 10_000, lines: 250 };

function lineCount(text: string): number {
  return text.split('\n').length;
}

export function fits(text: string, budget: Budget): boolean {
  return Buffer.byteLength(text) <= budget.bytes && lineCount(text) <= budget.lines;
}

/** What is left once `text` and a line break are spent. */
export function remaining(budget: Budget, text: string): Budget {
  if (!text) return budget;
  return { bytes: budget.bytes - Buffer.byteLength(text) - 1, lines: budget.lines - lineCount(text) };
}

/** The largest amount from `least` to `most` whose rendering fits, or `least`. Renderings grow with the amount. */
export function largestFitting(
  least: number,
  most: number,
  budget: Budget,
  render: (amount: number) => string,
): number {
  if (most <= least || fits(render(most), budget)) return Math.max(least, most);
  let [low, high] = [least, most - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(render(middle), budget)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The last resort, for a reply that its tool could not make fit. */
export function cutToFit(text: string, budget: Budget): string {
  if (fits(text, budget)) return text;
  const cut = (length: number): string =>
    `${text.slice(0, length).toWellFormed()}\n… The rest was cut to fit one reply. Narrow the call, or page with offset.`;
  return cut(largestFitting(0, Math.min(text.length, budget.bytes), budget, cut));
}
