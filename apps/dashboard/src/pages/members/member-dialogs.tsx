import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import type { IssuedLink, Member, Role } from '#dashboard-routes';
import { api } from '../../api/call.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { PasswordDialog } from '../../session/second-factor/password-dialog.js';
import { LinkDialog } from './link-dialog.js';
import { RoleInput } from './roles.js';

interface Props {
  member: Member;
  onClose: () => void;
}

export function RoleDialog({ member, onClose }: Props): ReactNode {
  const [role, setRole] = useState(member.role);
  return (
    <ConfirmDialog
      title={`Change the role of ${member.name}`}
      confirm="Save"
      action={() =>
        api('PATCH /dashboard/api/members/{id}', { id: member.id, seen: member, body: { role } })
      }
      done="The role is changed."
      onClose={onClose}
    >
      <RoleInput value={role} onChange={(chosen) => setRole(chosen as Role)} />
      {role !== 'owner' && role !== member.role && member.role !== 'member' && (
        <p>Open invitations from them stop working if their new role could not make them.</p>
      )}
      {role === 'owner' && member.role !== 'owner' && (
        <p>
          Whoever made this account&apos;s last link could have used it. First check that the right
          person is the one who signs in.
        </p>
      )}
    </ConfirmDialog>
  );
}

export function ResetDialog({ member: { id, email }, onClose }: Props): ReactNode {
  const [link, setLink] = useState<IssuedLink>();
  const submit = useSubmit(
    useForm({ initialValues: {} }),
    () => api('POST /dashboard/api/members/{id}/reset-link', { id }),
    { onSuccess: setLink },
  );

  if (link) return <LinkDialog title="Reset link" email={email} link={link} onClose={onClose} />;
  return (
    <FormDialog title="Reset a password" confirm="Create link" submit={submit} onClose={onClose}>
      <div>
        Whoever opens the link chooses a new password for <b>{email}</b>. Until then the current one
        still works. Then their open invitations stop working. A second factor stays on.
      </div>
    </FormDialog>
  );
}

export function FactorResetDialog({ member: { id, name, email }, onClose }: Props): ReactNode {
  return (
    <PasswordDialog
      title={`Reset the second factor of ${name}?`}
      confirm="Reset"
      danger
      action={(body) => api('POST /dashboard/api/members/{id}/second-factor-reset', { id, body })}
      done="The second factor is removed."
      onClose={onClose}
    >
      <b>{email}</b> is signed out, and can then sign in without a code. First make sure that it is
      really they who asked.
    </PasswordDialog>
  );
}

export function RemoveDialog({ member: { id, name, email }, onClose }: Props): ReactNode {
  return (
    <ConfirmDialog
      title={`Remove ${name}?`}
      confirm="Remove"
      danger
      action={() => api('DELETE /dashboard/api/members/{id}', { id })}
      done="The member is removed."
      onClose={onClose}
    >
      <b>{email}</b> is signed out and loses access, and their open invitations stop working. API
      keys that they made keep working.
    </ConfirmDialog>
  );
}
