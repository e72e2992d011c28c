import * as z from 'zod';

/** Held to a schema, a weak model still fills a string with "…" or with the start of more JSON. */
export function isProse(text: string): boolean {
  return /\p{L}/u.test(text) && !/^\s*(?:\[\s*)?\{\s*(?:"|$)/.test(text);
}

export const prose = z.string().trim().refine(isProse, 'Expected sentences');
