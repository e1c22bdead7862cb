import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import type { IssuedLink, Member, Role } from '#dashboard-routes';
import { api } from '../../api/call.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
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
      action={() => api('PATCH /dashboard/api/members/{id}', { id: member.id, body: { role } })}
      done="The role is changed."
      onClose={onClose}
    >
      <RoleInput value={role} onChange={(chosen) => setRole(chosen as Role)} />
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
        still works.
      </div>
    </FormDialog>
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
      <b>{email}</b> is signed out and loses access. API keys that they made keep working.
    </ConfirmDialog>
  );
}
