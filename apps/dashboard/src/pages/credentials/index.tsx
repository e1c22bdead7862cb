import type { ReactNode } from 'react';
import type { Credential } from '#api-types';
import { useList } from '../../api/hooks.js';
import { CreateButton } from '../../components/create-button.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { FinePrint, Mono } from '../../components/fine-print.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState } from '../../components/query-state.js';
import { RowName } from '../../components/row-name.js';
import { useDialog } from '../../components/use-dialog.js';
import { useSession } from '../../session/use-session.js';
import { CredentialActions } from './credential-actions.js';
import { CredentialDialog } from './credential-dialog.js';
import { CredentialQualification } from './credential-qualification.js';
import { KINDS } from './credential-source.js';
import { CredentialStatus } from './credential-status.js';
import { commonNameOf } from './subject.js';
import { useDefaults } from './use-defaults.js';

export default function Credentials(): ReactNode {
  const { canEdit } = useSession();
  const list = useList('GET /v1/credentials');
  const defaults = useDefaults();
  const dialog = useDialog();

  const columns: Column<Credential>[] = [
    {
      header: 'Certificate',
      cell: ({ id, subject }) => (
        <>
          <RowName name={commonNameOf(subject)} mark={id === defaults.credentialId && 'Default'} />
          <FinePrint>{subject}</FinePrint>
          <FinePrint>
            <Mono>{id}</Mono>
          </FinePrint>
        </>
      ),
    },
    {
      header: 'Kind',
      cell: ({ kind, signer, requiresOtp }) => (
        <>
          {KINDS[kind]}
          <FinePrint>Signer: {signer}</FinePrint>
          {requiresOtp && <FinePrint>Needs a one-time code</FinePrint>}
        </>
      ),
    },
    {
      header: 'Status',
      cell: (row) => (
        <>
          <CredentialStatus credential={row} />
          <CredentialQualification credential={row} />
        </>
      ),
    },
  ];
  if (canEdit) {
    columns.push({
      header: 'Actions',
      actions: true,
      cell: (row) => <CredentialActions credential={row} defaults={defaults} />,
    });
  }

  return (
    <>
      <PageHeader
        title="Credentials"
        description="The certificates that this workspace signs with. Their keys never come back out."
      >
        <CreateButton onClick={() => dialog.show(<CredentialDialog onClose={dialog.close} />)}>
          Add credential
        </CreateButton>
      </PageHeader>
      <PagedTable
        label="Credentials"
        list={list}
        columns={columns}
        empty={
          <EmptyState title="No credentials yet">
            Nothing can be signed without one. A sandbox credential is enough to try things out.
          </EmptyState>
        }
      />
      {dialog.current}
    </>
  );
}
