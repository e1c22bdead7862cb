import { Alert, Anchor } from '@mantine/core';
import { focusManager } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { createPortal } from 'react-dom';
import { queryClient } from '../api/query-client.js';
import { SESSION_KEY, signIns } from './session-store.js';
import classes from './sign-in-again.module.css';
import { SignIn } from './sign-in.js';

/** Covers the page, which stays as it is until there is a session again. */
export function SignInAgain(): ReactNode {
  useEffect(() => {
    const readSession = (): void => void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
    signIns.addEventListener('message', readSession);
    // Without the focus, the page's queries stop polling. They are all read again on its return.
    focusManager.setFocused(false);
    return () => {
      signIns.removeEventListener('message', readSession);
      focusManager.setFocused(undefined);
      const page = document.querySelector<HTMLElement>('[aria-modal=true]');
      (page ?? document.getElementById('main'))?.focus();
    };
  }, []);

  return createPortal(
    // A dialog behind the cover must not keep the Tab key for itself.
    <div className={classes.cover} onKeyDown={(event) => event.stopPropagation()}>
      <Alert color="yellow" title="Your session has ended" className={classes.notice}>
        Sign in again to go on where you were, with all that you typed. You can also{' '}
        <Anchor href="/dashboard" target="_blank" underline="always">
          sign in from another tab
        </Anchor>
        , and come back to this one.
      </Alert>
      <SignIn />
    </div>,
    document.body,
  );
}
