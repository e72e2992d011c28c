export interface Translated {
  /** Each piece is on the line that it has in the file. */
  code: string;
  /** The grammar whose parser reads the code, if it is not the file's own. */
  parser?: string;
}

/** Rewrites a file as the code of a language that has a grammar. It need not run, only name what the file names. */
export type Translator = (text: string, path: string) => Translated;

/** A piece of a file, and the offset where it starts. */
export interface Piece {
  text: string;
  start: number;
}

export function pieceOf(text: string, start: number, end: number): Piece {
  return { text: text.slice(start, end), start };
}

/** A text's line breaks, without the rest. */
export function breaksIn(text: string): string {
  return text.replace(/[^\n]+/g, '');
}

/** Code that is written in source order. The index stores lines and no columns, so only lines have to be kept. */
export class Translation {
  code = '';
  /** How far the file's line breaks have been counted. */
  private counted = 0;
  /** How many line breaks the code is behind the file. */
  private owed = 0;

  constructor(readonly text: string) {}

  /** Adds code on the line of an offset. It must hold no more line breaks than the text that it stands for. */
  put(offset: number, code: string): void {
    this.owed += breaksIn(this.text.slice(this.counted, offset)).length;
    this.counted = Math.max(this.counted, offset);
    this.code += '\n'.repeat(Math.max(0, this.owed));
    this.owed = Math.min(0, this.owed);
    this.add(code);
  }

  /** Adds code to the current line. */
  add(code: string): void {
    this.code += code;
    this.owed -= breaksIn(code).length;
  }
}
