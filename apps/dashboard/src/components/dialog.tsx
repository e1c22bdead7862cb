import { Modal, type ModalProps } from '@mantine/core';
import { type ReactNode, useEffect } from 'react';

/** A modal that is open while it is rendered, and then gives the focus back. */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  // In an effect, so that a dialog which replaces another inherits its opener.
  useEffect(() => {
    const opener = document.activeElement as HTMLElement;
    return () => (opener.isConnected ? opener : document.querySelector('main'))?.focus();
  }, []);
  return <Modal opened returnFocus={false} {...props} />;
}
