import type { ReactNode } from 'react';
import type { Routes, Signature } from '#api-types';
import { useList } from '../../api/hooks.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { FinePrint } from '../../components/fine-print.js';
import { TextLink } from '../../components/text-link.js';
import { Time } from '../../components/time.js';
import { SignatureStatus } from './signature-status.js';
import { useSenderName } from './use-sender-name.js';
import { FORMATS, LANES, titleOf } from './wording.js';

interface Props {
  query: Routes['GET /v1/signatures']['query'];
  empty: ReactNode;
}

export function SignatureTable({ query, empty }: Props): ReactNode {
  const list = useList(
    'GET /v1/signatures',
    { query },
    { refresh: (rows) => (rows.some(({ status }) => status === 'WAIT_SIGN') ? 3000 : 15_000) },
  );
  const senderName = useSenderName();
  const columns: Column<Signature>[] = [
    {
      header: 'Document',
      cell: (row) => (
        <>
          <TextLink to={`/signatures/${row.id}`}>{titleOf(row)}</TextLink>
          {row.document.name && <FinePrint>{row.document.reference}</FinePrint>}
        </>
      ),
    },
    { header: 'Status', cell: (row) => <SignatureStatus signature={row} /> },
    {
      header: 'Format',
      cell: ({ kind, format, level }) =>
        `${FORMATS[format]}${kind === 'extension' ? ', extension to' : ''}\u00a0${level}`,
    },
    { header: 'Lane', cell: ({ priority }) => LANES[priority] },
    { header: 'Sent by', cell: ({ apiKeyId }) => senderName(apiKeyId) },
    { header: 'Accepted', cell: ({ createdAt }) => <Time value={createdAt} /> },
  ];
  return <PagedTable label="Signatures" list={list} columns={columns} empty={empty} />;
}
