import type { Definition } from '../../common/code.js';
import type { Surface, Uses } from './links.js';

export type { Surface, Uses };

export interface ParsedFile {
  /** In source order, containers first. The first is the file's own `module`, named by its path, spanning it all. */
  definitions: Definition[];
  /** Absent for text that has no grammar. */
  links?: { surface: Surface; uses: Uses };
  /** Whether part of the file could not be parsed. What could be is still listed. */
  hasErrors: boolean;
}
