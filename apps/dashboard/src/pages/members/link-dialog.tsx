import type { ReactNode } from 'react';
import type { IssuedLink } from '#dashboard-routes';
import { SecretDialog } from '../../components/secret-dialog.js';
import { Time } from '../../components/time.js';

interface Props {
  title: string;
  email: string;
  link: IssuedLink;
  onClose: () => void;
}

export function LinkDialog({ title, email, link, onClose }: Props): ReactNode {
  return (
    <SecretDialog title={title} secret={link.url} onClose={onClose}>
      Send this link to <b>{email}</b> yourself: Quillgate sends no mail. It works once, until{' '}
      <Time value={link.expiresAt} />.
    </SecretDialog>
  );
}
