// Entry points: what the world outside a program can set off in it.

export const ENTRY_TYPES = ['route', 'command', 'event', 'job', 'rpc'] as const;
export type EntryType = (typeof ENTRY_TYPES)[number];

export const HTTP_METHODS: readonly string[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS', 'TRACE'];

/** `POST /orders/:id`, `command migrate`, `on order.paid`. A route's method is also `ANY`, `PAGE` or `WS`. */
export function entryLabel(type: EntryType, name: string, method = 'ANY'): string {
  return `${type === 'route' ? method : type === 'event' ? 'on' : type} ${name}`;
}

/** A route's path from its prefixes, outermost first. Only a slash that was written at its end is kept. */
export function joinPath(parts: readonly string[]): string {
  const written = parts.filter((part) => part !== '');
  return `/${written.join('/')}`.replace(/\/{2,}/g, '/');
}
