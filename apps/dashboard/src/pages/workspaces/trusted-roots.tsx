import { Button } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Settings } from '#api-types';
import type { TrustedRoot } from '#dashboard-routes';
import { fingerprintText, shortFingerprint } from '#data/names';
import { api } from '../../api/call.js';
import { useApi } from '../../api/hooks.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { FinePrint } from '../../components/fine-print.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { PemInput } from '../../components/pem-input.js';
import { EmptyState, QueryState } from '../../components/query-state.js';
import { RowName } from '../../components/row-name.js';
import { Section } from '../../components/section.js';
import { Time } from '../../components/time.js';
import { useDialog } from '../../components/use-dialog.js';
import { useSession } from '../../session/use-session.js';
import { Expiry } from '../credentials/expiry.js';
import { commonNameOf } from '../credentials/subject.js';

type Row = TrustedRoot & { id: string };

/** Several roots may have one subject. */
function labelOf({ subject, fingerprint }: TrustedRoot): string {
  return `${commonNameOf(subject)} (${shortFingerprint(fingerprint)})`;
}

function AddRootsDialog({ seen, onClose }: { seen: Settings; onClose: () => void }): ReactNode {
  const form = useForm({ initialValues: { pem: '' } });
  const submit = useSubmit(
    form,
    ({ pem }) => api('PATCH /v1/settings', { seen, body: { addTrustedRoots: [pem] } }),
    { done: 'The trusted roots are changed.', onSuccess: onClose },
  );
  return (
    <FormDialog title="Add trusted roots" confirm="Trust" submit={submit} onClose={onClose}>
      <PemInput
        label="Certificates"
        description="One, or a bundle."
        {...form.getInputProps('pem')}
      />
    </FormDialog>
  );
}

export function TrustedRoots({ settings: seen }: { settings: Settings }): ReactNode {
  const { canEdit } = useSession();
  const { current, show, close } = useDialog();
  const roots = useApi('GET /dashboard/api/trusted-roots');

  const removal = (root: TrustedRoot): ReactNode => (
    <ConfirmDialog
      title="Stop trusting this root?"
      confirm="Remove"
      danger
      action={() => api('PATCH /v1/settings', { seen, body: { removeTrustedRoots: [root.pem] } })}
      done="The root is removed."
      onClose={close}
    >
      Signatures that rest on <b>{labelOf(root)}</b> no longer verify as valid.
    </ConfirmDialog>
  );
  const columns: Column<Row>[] = [
    {
      header: 'Certificate',
      cell: ({ subject, fingerprint }) => (
        <>
          <RowName name={commonNameOf(subject)} />
          <FinePrint>{subject}</FinePrint>
          <FinePrint>SHA-256: {fingerprintText(fingerprint)}</FinePrint>
        </>
      ),
    },
    { header: 'Valid from', cell: ({ notBefore }) => notBefore && <Time value={notBefore} /> },
    { header: 'Expiry', cell: ({ notAfter }) => notAfter && <Expiry notAfter={notAfter} /> },
  ];
  if (canEdit) {
    columns.push({
      header: 'Actions',
      actions: true,
      cell: (root) => (
        <Button
          variant="default"
          size="xs"
          aria-label={`Remove ${labelOf(root)}`}
          onClick={() => show(removal(root))}
        >
          Remove
        </Button>
      ),
    });
  }

  return (
    <Section
      title="Trusted roots"
      description="In this workspace, a signature verifies as valid only if its certificate leads to one of these, or to a list that it trusts."
    >
      <QueryState query={roots}>
        {({ data }) =>
          data.length > 0 ? (
            <DataTable
              label="Trusted roots"
              columns={columns}
              rows={data.map((root) => ({ ...root, id: root.pem }))}
            />
          ) : (
            <EmptyState title="No trusted roots">
              Add the root certificates of the authorities whose signatures you accept.
            </EmptyState>
          )
        }
      </QueryState>
      {canEdit && (
        <Button
          variant="default"
          mt="sm"
          onClick={() => show(<AddRootsDialog seen={seen} onClose={close} />)}
        >
          Add roots
        </Button>
      )}
      {current}
    </Section>
  );
}
