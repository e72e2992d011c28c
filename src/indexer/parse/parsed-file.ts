import type { Definition } from '../../common/code.js';

/** What binding other files needs to know about this one: imports, exports, bases, declared types. Plain JSON. */
export type Surface = Record<string, unknown>;

/** What only binding this file needs: its call sites, references, scopes and locals. Plain JSON. */
export type Uses = Record<string, unknown>;

export interface ParsedFile {
  /** In source order, containers first. The first is the file's own `module`, named by its path, spanning it all. */
  definitions: Definition[];
  /** Absent for text that has no grammar. */
  links?: { surface: Surface; uses: Uses };
  /** Whether part of the file could not be parsed. What could be is still listed. */
  hasErrors: boolean;
}
