import { Button, FileButton, Textarea } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';

interface Props {
  label: string;
  description?: string;
  value?: string;
  error?: ReactNode;
  onChange: (text: string) => void;
}

/** PEM text, pasted or read from files. */
export function PemInput({ onChange, error, ...input }: Props): ReactNode {
  const [fileFault, setFileFault] = useState<string>();

  function change(text: string): void {
    setFileFault(undefined);
    onChange(text);
  }

  async function read(files: File[]): Promise<void> {
    const texts = await Promise.all(files.map((file) => file.text()));
    const other = files.find((_, index) => !texts[index]!.includes('-----BEGIN '));
    if (other) setFileFault(`${other.name} is not PEM text. Export it as PEM, or "Base-64".`);
    else if (files.length > 0) change(texts.join('\n'));
  }

  return (
    <div>
      <Textarea
        {...input}
        required
        rows={4}
        placeholder="-----BEGIN …"
        // A browser's spelling service would be sent the private key.
        spellCheck={false}
        autoComplete="off"
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12 } }}
        error={fileFault ?? error}
        onChange={({ currentTarget }) => change(currentTarget.value)}
      />
      <FileButton multiple onChange={(files) => void read(files)}>
        {(picker) => (
          <Button
            {...picker}
            variant="default"
            size="xs"
            mt={6}
            leftSection={<IconUpload size={14} aria-hidden />}
            aria-label={`Read from a file: ${input.label}`}
          >
            Read from a file
          </Button>
        )}
      </FileButton>
    </div>
  );
}
