import { Button, type ButtonProps } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import type { ReactNode } from 'react';

export function CopyButton({ value, ...button }: ButtonProps & { value: string }): ReactNode {
  // Browsers offer no clipboard to a page served over plain HTTP.
  const { copy, copied, error } = useClipboard();
  const Icon = copied ? IconCheck : IconCopy;
  return (
    <Button
      variant="default"
      leftSection={<Icon size={16} aria-hidden />}
      onClick={() => copy(value)}
      aria-live="polite"
      {...button}
    >
      {error ? 'Select it and copy' : copied ? 'Copied' : 'Copy'}
    </Button>
  );
}
