import { Modal, type ModalProps } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { type ReactNode, useEffect } from 'react';
import { useBlocker } from 'react-router';
import { currentSession } from '../session/session-store.js';

interface Props extends Omit<ModalProps, 'opened'> {
  /** Nothing that the user does closes it, and the page cannot be left by accident. */
  isHeld?: boolean;
}

/** A modal that is open for as long as it is rendered. It restores the focus when it closes. */
export function Dialog({ isHeld, onClose, children, ...props }: Props): ReactNode {
  // Read in an effect, so that a dialog that replaces another returns the focus to the same
  // element.
  useEffect(() => {
    const opener = document.activeElement as HTMLElement;
    // Until the dialog has the focus, a second Enter would press the opener again.
    opener.blur();
    return () => (opener.isConnected ? opener : document.querySelector('main'))?.focus();
  }, []);

  function close(): void {
    // Escape in the sign-in form also reaches the dialog that waits behind it.
    if (!isHeld && !currentSession()?.hasEnded) onClose();
  }

  return (
    <Modal
      opened
      returnFocus={false}
      closeButtonProps={{ 'aria-label': 'Close', disabled: isHeld }}
      onClose={close}
      {...props}
    >
      {children}
      {isHeld && <StayOnPage />}
    </Modal>
  );
}

/** Ignores the browser's Back and Forward, and has it ask before a reload. */
function StayOnPage(): null {
  const blocker = useBlocker(({ historyAction }) => (historyAction as string) === 'POP');
  useEffect(() => blocker.reset?.(), [blocker]);
  useWindowEvent('beforeunload', (event) => event.preventDefault());
  return null;
}
