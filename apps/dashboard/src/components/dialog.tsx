import { Modal, type ModalProps } from '@mantine/core';
import { type ReactNode, useEffect } from 'react';

/** A modal that is open for as long as it is rendered. It restores the focus when it closes. */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  // Read in an effect, so that a dialog that replaces another returns the focus to the same
  // element.
  useEffect(() => {
    const opener = document.activeElement as HTMLElement;
    return () => (opener.isConnected ? opener : document.querySelector('main'))?.focus();
  }, []);
  return <Modal opened returnFocus={false} {...props} />;
}
