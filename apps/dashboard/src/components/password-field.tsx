import { PasswordInput, type PasswordInputProps } from '@mantine/core';
import type { ReactNode } from 'react';

/** Its button is named for the field, since a form may have several. */
export function PasswordField(props: PasswordInputProps & { label: string }): ReactNode {
  const toggle = { tabIndex: 0, 'aria-label': `Show: ${props.label}` };
  return <PasswordInput visibilityToggleButtonProps={toggle} {...props} />;
}
