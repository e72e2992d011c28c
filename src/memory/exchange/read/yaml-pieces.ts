// Cuts the text into rows by indentation and parses each by itself, so that a file of any size can be read and a
// broken row costs only itself.
import { CODE_FENCE, type Cursor, MAX_ROW_LENGTH, rowTooLong } from './cursor.js';

const DOCUMENT_MARK = /^(?:---|\.\.\.)(?=\s|$)|^%(?:YAML|TAG) .*/;
const BLANK = /^\s*(?:#|$)/;
const ITEM = /^( *)-(?:\s|$)/;
const MEMORIES_KEY = /^["']?memories["']? *:\s*(?:#.*\s*)?$/i;
/** The parser needs about a second for this much. */
export const MAX_PARSED_LENGTH = 4_000_000;

export interface Piece {
  line: number;
  text: string;
  /** What surrounds a `memories` list is read for its anchors alone. */
  holdsRows: boolean;
}

export async function* pieces(cursor: Cursor): AsyncGenerator<Piece> {
  let piece: Piece | undefined;
  let itemIndent: number | undefined;
  let isWrapped = false;
  for await (const { first, texts } of cursor.lines()) {
    for (const [position, raw] of texts.entries()) {
      const line = first + position;
      if (CODE_FENCE.test(raw)) continue;
      let text = raw.replace(/\r\n?$/, '\n');
      const mark = DOCUMENT_MARK.exec(text)?.[0];
      if (mark) {
        if (piece) yield piece;
        [piece, itemIndent, isWrapped] = [undefined, undefined, false];
        text = text.slice(mark.length);
      }
      if (!piece && BLANK.test(text)) continue;
      if (MEMORIES_KEY.test(text)) {
        if (piece) yield { ...piece, holdsRows: false };
        [piece, itemIndent, isWrapped] = [undefined, undefined, true];
        continue;
      }
      const indent = ITEM.exec(text)?.[1]?.length;
      if (!piece) itemIndent = indent;
      const startsItem = indent !== undefined && itemIndent !== undefined && indent <= itemIndent;
      const leavesList = isWrapped && piece?.holdsRows === true && /^["'\w]/.test(text);
      if (leavesList) itemIndent = undefined;
      if (piece && (startsItem || leavesList)) yield piece;
      if (!piece || startsItem || leavesList) piece = { line, text: '', holdsRows: !leavesList };
      if (piece.holdsRows || piece.text.length < MAX_PARSED_LENGTH) piece.text += text;
      if (piece.text.length > MAX_ROW_LENGTH) throw rowTooLong();
    }
  }
  if (piece) yield piece;
}
