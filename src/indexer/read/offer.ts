import type { Definition } from '../../model/code.js';
import type { Surface } from '../parse/links.js';
import { FileSymbols } from '../resolve/symbols/file-symbols.js';
import { packKeys } from '../resolve/symbols/project-symbols.js';

/** What the daemon needs of a file's surface at once. A parser thread works it out, so the rest can stay unread. */
export interface Offer {
  keys: Int32Array;
  /** As JSON. */
  wiring: string | undefined;
}

export function offerOf(path: string, definitions: Definition[], surface: Surface): Offer {
  return { keys: packKeys(new FileSymbols(path, definitions, surface)), wiring: JSON.stringify(surface.wiring) };
}
