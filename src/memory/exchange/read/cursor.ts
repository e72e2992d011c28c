import { FoveaError } from '../../../common/errors.js';

/** Far more than a memory takes with every character escaped, and little enough to refuse at once. */
export const MAX_ROW_LENGTH = 16_000_000;

/** The line above or below text that was copied out of Markdown. */
export const CODE_FENCE = /^```\w*\s*$/;

/** Looks at the unread text. Returns undefined to be called again with more, which it may not do `atEnd`. */
export type Scan<T> = (text: string, atEnd: boolean) => T | undefined;

export function countLines(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}

export function rowTooLong(): FoveaError {
  const limit = `${MAX_ROW_LENGTH / 1e6} MB`;
  return new FoveaError('too_large', `This row goes on for more than ${limit}, and a memory holds at most 500 KB.`);
}

/** A carriage return at the very end may be half of a line break. */
const wholeLines: Scan<number> = (text, atEnd) =>
  atEnd ? text.length : Math.max(text.lastIndexOf('\n'), text.slice(0, -1).lastIndexOf('\r')) + 1 || undefined;

/** A position in streamed text. It holds only what has been looked at and not yet taken. */
export class Cursor {
  line = 1;
  private text = '';
  private atEnd = false;
  private afterReturn = false;

  constructor(private readonly chunks: AsyncIterator<string>) {}

  async scan<T>(scan: Scan<T>): Promise<T> {
    for (;;) {
      const found = scan(this.text, this.atEnd);
      if (found !== undefined) return found;
      if (this.atEnd) throw new Error('A scan asked for text past the end');
      if (this.text.length > MAX_ROW_LENGTH) throw rowTooLong();
      // Doubling keeps the repeated scans of one long row linear.
      const wanted = Math.min(this.text.length * 2, MAX_ROW_LENGTH);
      do {
        const next = await this.chunks.next();
        if (next.done) this.atEnd = true;
        else this.text += next.value;
      } while (!this.atEnd && this.text.length <= wanted);
    }
  }

  /** The next `length` characters, or fewer at the end. */
  peek(length: number): Promise<string> {
    return this.scan((text, atEnd) => (atEnd || text.length >= length ? text.slice(0, length) : undefined));
  }

  take(length: number): string {
    const taken = this.text.slice(0, length);
    this.text = this.text.slice(length);
    this.line += countLines(taken) - (this.afterReturn && taken.startsWith('\n') ? 1 : 0);
    if (taken) this.afterReturn = taken.endsWith('\r');
    return taken;
  }

  /** Takes what an anchored pattern matches, once it is certain that more text would not lengthen the match. */
  async takeMatch(pattern: RegExp): Promise<string> {
    const length = await this.scan((text, atEnd) => {
      const matched = pattern.exec(text)?.[0].length ?? 0;
      return atEnd || matched + 1 < text.length ? matched : undefined;
    });
    return this.take(length);
  }

  /** Each line with its line break and number, many at a time: a wait for every one would take longer than parsing. */
  async *lines(): AsyncGenerator<{ first: number; texts: string[] }> {
    for (;;) {
      const first = this.line;
      const length = await this.scan(wholeLines).catch((error: unknown) => ({ error }));
      if (typeof length !== 'number') {
        // The start of a line that is too long still tells whether the row above it is complete.
        yield { first, texts: [this.text.slice(0, 100)] };
        throw length.error;
      }
      if (length === 0) return;
      yield { first, texts: this.take(length).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [] };
    }
  }
}
