import type { ReactNode } from 'react';
import type { Template } from '#api-types';
import { useApi, useList } from '../../api/hooks.js';
import { useWholeList } from '../../api/use-whole-list.js';
import { CreateButton } from '../../components/create-button.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { FinePrint, Mono } from '../../components/fine-print.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState } from '../../components/query-state.js';
import { RowName } from '../../components/row-name.js';
import { useDialog } from '../../components/use-dialog.js';
import { useSession } from '../../session/use-session.js';
import { credentialLabels } from '../credentials/subject.js';
import { TemplateActions } from './template-actions.js';
import { TemplateDialog } from './template-dialog.js';
import { TemplateOptions } from './template-options.js';

export default function Templates(): ReactNode {
  const { canEdit } = useSession();
  const list = useList('GET /v1/templates');
  const defaultId = useApi('GET /v1/settings').data?.defaultTemplateId;
  const credentials = credentialLabels(useWholeList('GET /v1/credentials').data);
  const dialog = useDialog();

  const columns: Column<Template>[] = [
    {
      header: 'Name',
      cell: ({ id, name }) => (
        <>
          <RowName name={name} mark={id === defaultId && 'Default'} />
          <FinePrint>
            <Mono>{id}</Mono>
          </FinePrint>
        </>
      ),
    },
    {
      header: 'Options',
      cell: (row) => <TemplateOptions template={row} credentials={credentials} />,
    },
  ];
  if (canEdit) {
    columns.push({
      header: 'Actions',
      actions: true,
      cell: (row) => <TemplateActions template={row} isDefault={row.id === defaultId} />,
    });
  }

  return (
    <>
      <PageHeader
        title="Templates"
        description="A template supplies the options that a request leaves out. The default one applies when a request names none."
      >
        <CreateButton onClick={() => dialog.show(<TemplateDialog onClose={dialog.close} />)}>
          Create template
        </CreateButton>
      </PageHeader>
      <PagedTable
        label="Templates"
        list={list}
        columns={columns}
        empty={
          <EmptyState title="No templates yet">
            Keep a level, a reason or a visible stamp here, and change it without touching any code.
          </EmptyState>
        }
      />
      {dialog.current}
    </>
  );
}
