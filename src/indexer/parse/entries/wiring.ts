// What one file says about entry points, for the linker to complete with what other files say. It is plain JSON.
import type { EntryType } from '../../../model/entries.js';

/** A definition's key, or the offset of a call or a local that routes hang on. */
export type RouterId = string;

/** The router that all files in and below this one's folder hang on. */
export const FOLDER_ROUTER: RouterId = '*';

/** A way to find a router or a handler. */
export type Pointer =
  /** In this file. */
  | RouterId
  /** What a name on a line is bound to, or a member of that. */
  | { name: string; line: number; member?: string }
  /** A class that is named in a string, with dots between its namespaces. */
  | { type: string; member?: string }
  /** The only function of this name, for a call on a library's value that could not be bound. */
  | { function: string }
  /** A file that is named in a string, by the end of its path without the extension. */
  | { module: string };

/** Anything that gives the routes under it a prefix. A definition that is not listed hangs on the one around it. */
export interface Router {
  prefixes?: string[];
  /** What it hangs on, unless it is mounted somewhere. */
  parent?: RouterId;
  /** The router that it is another name for, if that can be found. */
  same?: Pointer;
  /** What is mounted on it. Of each list, the first pointer that leads to routes is meant. */
  mounts?: Pointer[][];
  /** Its prefix stands in place of those of the routers mounted on it. */
  replaces?: true;
  /** Where its prefixes are written. */
  line?: number;
}

export interface WiredEntry {
  /** Its definition's key. */
  key: string;
  type: EntryType;
  method?: string;
  /** A route's own part of the path, or the name of anything else. What is not known is written `${name}`. */
  name: string;
  /** Absent if no prefix applies. */
  on?: RouterId;
  separator?: string;
  /** The first that leads to code is meant. */
  handler: Pointer[];
  /** The methods that run if the handler is a class. */
  members?: string[];
  /** What stands for words such as `[controller]` in its path. */
  tokens?: Record<string, string>;
  /** It is an entry only if one of these files exists, and so has no definition of its own. */
  needs?: string[];
}

/** An emitted event or an HTTP request. */
export interface Signal {
  type: 'event' | 'route';
  method?: string;
  name: string;
  line: number;
}

export interface Wiring {
  routers: Record<RouterId, Router>;
  entries: WiredEntry[];
  signals: Signal[];
}

/** The parts of a text that are only known at run time, or in another file. */
export const PLACEHOLDER: RegExp = /\$\{([^{}]*)\}/g;
