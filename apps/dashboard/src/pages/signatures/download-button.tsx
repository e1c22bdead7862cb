import { Button } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Signature } from '#api-types';
import { download } from '../../api/call.js';
import { useAction } from '../../api/hooks.js';
import { EXTENSIONS } from './wording.js';

function fileNameOf({ id, kind, format, document, result }: Signature): string {
  const name = document.name ?? id;
  const done = kind === 'extension' ? 'extended' : 'signed';
  if (format === 'pades') return `${name.replace(/\.pdf$/i, '')}-${done}.pdf`;
  if (format === 'xades') return `${name.replace(/\.xml$/i, '')}-${done}.xml`;
  if (result?.contentType === 'application/pkcs7-mime') return `${name.replace(/\.p7m$/i, '')}.p7m`;
  if (result?.contentType === 'application/jose') return `${name}.jws`;
  if (format === 'jades') return name.replace(/\.jades\.json$/i, '') + EXTENSIONS.jades;
  const extension = EXTENSIONS[format];
  const isContainer =
    result?.contentType.endsWith('+zip') && name.toLowerCase().endsWith(extension);
  return isContainer ? name : name + extension;
}

export function DownloadButton({ signature }: { signature: Signature }): ReactNode {
  const save = useAction(() =>
    download('GET /v1/signatures/{id}/content', { id: signature.id }, fileNameOf(signature)),
  );
  return (
    <Button
      leftSection={<IconDownload size={16} aria-hidden />}
      loading={save.isPending}
      onClick={() => save.mutate()}
    >
      Download
    </Button>
  );
}
