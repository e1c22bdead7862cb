import type { ReactNode } from 'react';
import { SecretDialog } from '../../components/secret-dialog.js';

export function RecoveryCodesDialog(props: { codes: string[]; onClose: () => void }): ReactNode {
  return (
    <SecretDialog
      title="Your recovery codes"
      secret={props.codes.join('\n')}
      onClose={props.onClose}
    >
      If you lose your phone, each of these signs you in once, with your password. Keep them away
      from the phone.
    </SecretDialog>
  );
}
