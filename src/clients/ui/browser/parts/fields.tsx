import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { enterList } from './list-focus.js';

const TYPING_PAUSE_MS = 140;
/** An input drops line breaks, so it shows this in their place. */
const LINE_BREAK = '↵';

interface FieldProps {
  label: string;
  placeholder?: string;
  value: string;
  shortcut?: string;
  /** Whether a pasted text keeps its lines. */
  takesLines?: boolean;
  onPause(text: string): void;
}

/** A search field that reports when typing pauses, and follows `value` when that changes from elsewhere. */
export function SearchField({ label, placeholder = label, value, shortcut, takesLines, onPause }: FieldProps): VNode {
  const [typed, setTyped] = useState<string>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const report = (text: string): void => {
    clearTimeout(timer.current);
    if (text !== value) onPause(text);
    setTyped(undefined);
  };
  const textIn = (field: HTMLInputElement): string => field.value.replaceAll(LINE_BREAK, '\n');
  const type = (field: HTMLInputElement): void => {
    const text = textIn(field);
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => report(text), TYPING_PAUSE_MS);
  };
  const onPaste = (event: ClipboardEvent): void => {
    const field = event.currentTarget as HTMLInputElement;
    const lines = event.clipboardData?.getData('text/plain').trim().split(/\r?\n/) ?? [];
    if (!takesLines || lines.length < 2) return;
    event.preventDefault();
    field.setRangeText(lines.join(LINE_BREAK), field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
    type(field);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const field = event.currentTarget as HTMLInputElement;
    if (event.isComposing || !['Enter', 'ArrowDown', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    report(textIn(field));
    if (event.key === 'Escape') field.blur();
    else enterList(field);
  };
  return (
    <input
      type="search"
      aria-label={label}
      aria-keyshortcuts={shortcut}
      placeholder={placeholder}
      spellcheck={false}
      autocomplete="off"
      value={(typed ?? value).replaceAll('\n', LINE_BREAK)}
      onInput={({ currentTarget }) => type(currentTarget)}
      onPaste={onPaste}
      onKeyDown={onKeyDown}
    />
  );
}

interface ChoiceProps {
  label: string;
  options: readonly string[];
  value: string | undefined;
  /** What to call the choice of none, if there is one. */
  none?: string;
  onChoose(value: string): void;
}

export function Choice({ label, options, value = '', none, onChoose }: ChoiceProps): VNode {
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onChoose(currentTarget.value)}>
      {none && <option value="">{none}</option>}
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}
