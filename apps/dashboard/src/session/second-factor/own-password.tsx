import type { PasswordInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks.js';
import { PasswordField } from '../../components/password-field.js';

/** Confirms a change. A member who has no password is not asked. */
export function OwnPassword(props: Omit<PasswordInputProps, 'label'>): ReactNode {
  const { data } = useApi('GET /dashboard/api/second-factor');
  if (data?.hasPassword === false) return null;
  return (
    <PasswordField label="Your password" autoComplete="current-password" required {...props} />
  );
}
