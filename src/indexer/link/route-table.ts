// Which route an address is for.
import { pushTo } from '../../common/collections.js';
import { PLACEHOLDER } from '../parse/entries/wiring.js';

const LOCAL_ORIGIN = /^(?:https?:|wss?:)?\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|testserver|\0)[^/]*/;
const PARAMETER = /[:<{[(*$\\]/;
const TAKES_THE_REST = /^\*|\*}?$|\.\.\.|<path:|\.[*+]/;
/** Stands for a part of an address that is only known at run time. */
const UNKNOWN = '\0';

const segmentsOf = (path: string): string[] => path.split(/\/(?![^([{<]*[)\]}>])/).filter(Boolean);

/** Undefined for an address on another host. */
function addressOf(written: string): string[] | undefined {
  const path = written
    .replace(PLACEHOLDER, UNKNOWN)
    .replace(/[?#].*/s, '')
    .replace(LOCAL_ORIGIN, '');
  if (/^(?:\w+:)?\/\//.test(path)) return undefined;
  // What is unknown at the start is a base address, and at the end, without a slash, a query.
  return segmentsOf(path.replace(/^[\0/]*\0/, '').replace(/(?<=[^/\0])\0+$/, ''));
}

/** How many segments are the same word, or -1 if the address does not fit. */
function fitOf(route: readonly string[], address: readonly string[]): number {
  let same = 0;
  for (const [at, segment] of route.entries()) {
    const given = address[at];
    if (given === undefined) return route.slice(at).every((each) => /\?}?$|^\[\[/.test(each)) ? same : -1;
    if (TAKES_THE_REST.test(segment) && at === route.length - 1) return same;
    if (segment.toLowerCase() === given.toLowerCase()) same++;
    else if (!PARAMETER.test(segment)) return -1;
    else if (!given.startsWith(segment.slice(0, segment.search(PARAMETER)))) return -1;
  }
  return route.length === address.length ? same : -1;
}

interface Row<Route> {
  route: Route;
  method: string;
  segments: string[];
}

export class RouteTable<Route> {
  private readonly byWord = new Map<string, Row<Route>[]>();

  add(route: Route, method: string, path: string): void {
    // Rails puts optional parts in parentheses.
    const forms = /\([/.]/.test(path)
      ? [path.replace(/\([/.].*\)/, ''), path.replace(/\(\.[^)]*\)|[()]/g, '')]
      : [path];
    for (const segments of forms.map(segmentsOf)) {
      const word = segments.findLast((segment) => !PARAMETER.test(segment));
      if (word || segments.length === 0) pushTo(this.byWord, word?.toLowerCase() ?? '', { route, method, segments });
    }
  }

  /** The routes that fit best. An address may lack the start of its route, which a client's base address supplies. */
  match(method: string | undefined, written: string): Route[] {
    const address = addressOf(written);
    if (!address || (address.length === 0 && written !== '/')) return [];
    const words = new Set(address.length > 0 ? address.map((word) => word.toLowerCase()) : ['']);
    const rows = [...words]
      .flatMap((word) => this.byWord.get(word) ?? [])
      .filter((row) => !method || [method, row.method].includes('ANY') || row.method.replace('PAGE', 'GET') === method);
    const best = (skipped: (row: Row<Route>) => number): Route[] => {
      const fits = rows.map((row) => {
        const fit = skipped(row) < 0 ? -1 : fitOf(row.segments.slice(skipped(row)), address);
        // A server's own route answers a request before a page of the same path does.
        return fit < Math.min(1, address.length) ? -1 : fit * 2 + Number(row.method !== 'PAGE');
      });
      const most = fits.reduce((a, b) => Math.max(a, b), 0);
      return [...new Set(rows.filter((_, at) => fits[at] === most).map(({ route }) => route))];
    };
    const whole = best(() => 0);
    if (whole.length > 0 || address.length === 0) return whole;
    const partial = best(({ segments }) => {
      const base = segments.slice(0, Math.max(0, segments.length - address.length));
      return base.length > 0 && base.every((word) => /^(?:api|rest|v\d+)$/i.test(word)) ? base.length : -1;
    });
    return partial.length === 1 ? partial : [];
  }
}
