// How a memory's ties to code are stored.
import type { Definition } from './code.js';

/** What code looks like once its comments and formatting are gone. */
export interface CodePrint {
  format: number;
  hash: string;
  /** For a definition that uses its own name: the hash with every use left out. */
  renamedHash?: string;
  /** In tokens. */
  size: number;
  /** Similar code has a similar sketch. */
  sketch: string;
}

/** What a memory speaks of in a whole file or class. The rest may change without making it stale. */
export interface Focus {
  /** A hash of the memory's words, which it was worked out from. */
  of: string;
  /** The hashes of functions and statements. */
  parts: string[];
  /** How many of them may change. */
  spare?: number;
  /** The qualified names of the definitions that they are in. Empty if it speaks of the whole. */
  within: string[];
  /** Terms for what the memory says is not there. */
  lacks: string[];
  isRule?: true;
  /** It speaks of each definition in the file or class. */
  isOfEach?: true;
}

/** A definition, file or folder as it was when a memory was confirmed against it. */
export interface CodeVersion {
  /** From the top of the worktree. */
  path: string;
  /** Absent for a file or folder. `header` is the line that declares it. */
  symbol?: Pick<Definition, 'name' | 'qualifiedName' | 'kind' | 'key'> & { header: string };
  isFolder?: true;
  language: string;
  /** While the whole file is unchanged, it need not be read. */
  fileHash: string;
  print: CodePrint;
  focus?: Focus;
  /** Its rarest words, which find it after a move. */
  terms: string[];
  /** Hashes of the places of other code that resembled it. */
  lookalikes: string[];
  commit?: string;
  branch?: string;
  confirmedAt: number;
}

export interface StoredVersion extends CodeVersion {
  text: string;
  textIs: 'exact' | 'redacted' | 'cut';
}

export interface AnchorFacts {
  /** The words of the memory that it was inferred from. Absent if it was asked for. */
  mention?: string;
  /** Whose code it is, when the memory belongs to no project. */
  repository?: { id: string; name: string };
  /** The memory was confirmed in a worktree where this code was gone. */
  mayBeGone?: true;
  /** Oldest first. Code that equals any of them is fresh. */
  versions: CodeVersion[];
}

export interface StoredAnchor extends AnchorFacts {
  versions: StoredVersion[];
}
