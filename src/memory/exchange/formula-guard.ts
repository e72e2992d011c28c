// Spreadsheets run a cell that starts with one of these, even in quotes; an apostrophe before it makes it text.
// Text that already starts with apostrophes and such a sign gets one more, so that the guard can always be undone.
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

export function guardFormula(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell;
}

export function unguardFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
