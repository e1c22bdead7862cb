import { Button, FileInput, NativeSelect, Stack } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { DropZone } from '../../components/drop-zone.js';
import { PasswordField } from '../../components/password-field.js';
import { LEVELS } from '../signatures/wording.js';
import { CurlExample } from './curl-example.js';
import { uploadOf } from './curl-line.js';
import { SigningOutcome } from './signing-outcome.js';
import { useSigning } from './use-signing.js';

const CHOICES = (['T', 'LT', 'LTA'] as const).map((value) => ({ value, label: LEVELS[value] }));

export function ExtendPanel(): ReactNode {
  const [file, setFile] = useState<File>();
  const [signedData, setSignedData] = useState<File | null>(null);
  const [level, setLevel] = useInputState('LTA');
  const [documentPassword, setPassword] = useInputState('');
  const signing = useSigning({ level }, 'POST /v1/signature-extensions');
  const needsPassword = signing.reason === 'password-required' || documentPassword !== '';
  const needsData = signing.reason === 'content-missing' || signedData !== null;

  function choose(chosen?: File): void {
    setFile(chosen);
    setSignedData(null);
    setPassword('');
    signing.reset();
  }

  function chooseData(chosen: File | null): void {
    setSignedData(chosen);
    signing.reset();
  }

  function send(chosen: File): void {
    const upload = uploadOf(signedData ?? chosen, { level, documentPassword });
    if (signedData) upload.append('signature', chosen);
    signing.send(upload);
  }

  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (file && signing.canSend) send(file);
      }}
    >
      <DropZone prompt="Drop a file to extend" file={file} onFile={choose} onRefused={choose} />
      <NativeSelect
        label="Raise to"
        description="LTA also renews an archive timestamp."
        data={CHOICES}
        value={level}
        onChange={setLevel}
      />
      {needsData && (
        <FileInput label="The file that it signs" value={signedData} onChange={chooseData} />
      )}
      {needsPassword && (
        <PasswordField
          label="The signed PDF's password"
          autoComplete="new-password"
          autoFocus
          value={documentPassword}
          onChange={setPassword}
        />
      )}
      <div>
        <Button type="submit" disabled={!file || !signing.canSend} loading={signing.isBusy}>
          Extend
        </Button>
      </div>
      <SigningOutcome signing={signing} />
      {!signedData && (
        <CurlExample
          key={level}
          path="/v1/signature-extensions"
          fileName={file?.name ?? 'signed.pdf'}
          options={{ level, documentPassword }}
          output={`extended-${file?.name ?? 'signed.pdf'}`}
        />
      )}
    </Stack>
  );
}
