import { TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from 'react';
import { type NumberRules, readNumber } from './read-number.js';

interface Props extends NumberRules, Omit<TextInputProps, keyof NumberRules | 'onChange'> {
  value?: number | string;
  /** Never called for a text that breaks the rules. */
  onChange?: (value: number | '') => void;
  /** Calls `onChange` only on Enter or when the input is left, and not for each digit. */
  lazy?: boolean;
}

/** Keeps what was typed. If that is no number, it says why, and its form cannot be submitted. */
export function NumberField(props: Props): ReactNode {
  const { value = '', onChange, lazy, decimal, min, max, error, ...rest } = props;
  const rules = { decimal, min, max, required: rest.required };
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const [isTyping, setTyping] = useState(false);
  const reading = typed === undefined ? undefined : readNumber(typed, rules);

  // A value from elsewhere replaces the text.
  const [known, setKnown] = useState(value);
  if (value !== known) {
    setKnown(value);
    if (value !== reading?.value) setTyped(undefined);
  }
  useEffect(() => input.current?.setCustomValidity(reading?.fault ?? ''));

  function type(text: string): void {
    setTyped(text);
    setTyping(true);
    const read = readNumber(text, rules).value;
    if (!lazy && read !== undefined) onChange?.(read);
  }

  function finish(): void {
    setTyping(false);
    if (reading?.value === undefined) return;
    if (lazy && reading.value !== value) onChange?.(reading.value);
    setTyped(undefined);
  }

  /** In place of the browser's bubble, which would cover the message. */
  function showFault(event: SyntheticEvent): void {
    if (!reading?.fault) return;
    event.preventDefault();
    setTyping(false);
    input.current!.focus();
  }

  return (
    <TextInput
      // A phone's number pads have no minus sign.
      inputMode={min === undefined || min < 0 ? 'text' : decimal ? 'decimal' : 'numeric'}
      autoComplete="off"
      {...rest}
      ref={input}
      data-number
      value={typed ?? String(value)}
      error={(!isTyping && reading?.fault) || error}
      onChange={({ currentTarget }) => type(currentTarget.value)}
      onBlur={finish}
      onInvalid={showFault}
      onKeyDown={({ key }) => key === 'Enter' && finish()}
    />
  );
}

/** For number fields outside a form. If one cannot be read, it gets the focus. */
export function checkNumberFields(): boolean {
  const fields = document.querySelectorAll<HTMLInputElement>('input[data-number]');
  return [...fields].every((field) => field.reportValidity());
}
