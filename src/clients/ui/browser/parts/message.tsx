import type { VNode } from 'preact';
import { systemCodeOf } from '../../../../common/errors.js';
import { call, refresh } from '../api.js';
import { addressOfItem } from '../route.js';
import { type Link, wordingOf } from './wording.js';
import { report, WriteButton } from './writes.js';

interface MessageProps {
  text: string;
  /** With it, the code that the message lists is chosen rather than opened. */
  onChoose?(link: Link): void;
}

export const startEmbedding = (): Promise<unknown> =>
  report(call('embedding_start', {}), 'Embedding was asked to start.');

export function Message({ text, onChoose }: MessageProps): VNode {
  const { pieces, suggestions, needsEmbedding } = wordingOf(text);
  const linked = ({ label, open }: Link): VNode => <a href={addressOfItem(open)}>{label}</a>;
  return (
    <div class="message">
      <p>{pieces.map((piece) => (typeof piece === 'string' ? piece : linked(piece)))}</p>
      {needsEmbedding && <WriteButton onPress={startEmbedding}>Start embedding</WriteButton>}
      {suggestions.length > 0 && (
        <ul>
          {suggestions.map((link) => (
            <li key={link.open}>
              {onChoose ? (
                <button type="button" class="link" onClick={() => onChoose(link)}>
                  {link.label}
                </button>
              ) : (
                linked(link)
              )}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** The same question would only get these answers again. */
const FINAL = ['not_found', 'invalid_argument', 'refused', 'too_large'];

export function Problem({ error }: { error: Error }): VNode {
  return (
    <div class="problem" role="alert">
      <Message text={error.message} />
      {!FINAL.includes(systemCodeOf(error) ?? '') && (
        <button type="button" onClick={refresh}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Notes({ notes = [] }: { notes?: readonly string[] }): VNode {
  // Two tools may say the same with other punctuation.
  const distinct = new Map(notes.map((note) => [note.replace(/\p{P}/gu, ''), note]));
  return (
    <ul class="notes">
      {[...distinct.values()].map((note) => (
        <li key={note} class="notice">
          <Message text={note} />
        </li>
      ))}
    </ul>
  );
}
