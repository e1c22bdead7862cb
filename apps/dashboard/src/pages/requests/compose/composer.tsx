import { Alert, Anchor, Button, Group, Tabs } from '@mantine/core';
import { IconAlertCircle, IconSend } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { useNavigate } from 'react-router';
import { checkNumberFields } from '../../../components/number-field.js';
import { PageHeader } from '../../../components/page-header.js';
import { useDialog } from '../../../components/use-dialog.js';
import type { Draft, Edit } from '../draft/draft.js';
import type { Fault, Step } from '../draft/faults.js';
import { FieldsStep } from '../fields/fields-step.js';
import { DraftAsTemplate } from '../templates/save-template-dialog.js';
import { DocumentsStep } from './documents-step.js';
import { LeaveGuard, SAVED } from './leave-guard.js';
import { PeopleStep } from './people-step.js';
import { ReviewStep } from './review-step.js';
import { STEPS } from './steps.js';
import { useSaving } from './use-saving.js';

const ORDER = Object.keys(STEPS) as Step[];
const VIEWS = {
  documents: DocumentsStep,
  people: PeopleStep,
  fields: FieldsStep,
  send: ReviewStep,
};

/** @param id Of the stored draft that `stored` was read from. */
export function Composer({ id, stored }: { id?: string; stored: Draft }): ReactNode {
  const [draft, setDraft] = useState(stored);
  const [{ step, sought }, setPlace] = useState<{ step: Step; sought?: Fault }>({
    step: 'documents',
  });
  const setStep = (step: Step): void => void (checkNumberFields() && setPlace({ step }));
  const navigate = useNavigate();
  const dialog = useDialog();
  const edit: Edit = (change) => setDraft((current) => ({ ...current, ...change(current) }));

  function goTo(fault: Fault): void {
    const { step, key, property } = fault;
    flushSync(() => setPlace({ step, sought: fault }));
    const input = document.getElementById(`${key ?? 'request'}-${property}`);
    (input ?? document.getElementById(key ?? ''))?.focus();
  }

  const { run, goal, faults } = useSaving(draft, {
    id,
    stored,
    onRefused: goTo,
    onDone: (request) => void navigate(`/requests/${request.id}`, { state: SAVED, replace: true }),
  });
  // A list that went away as a field is dragged would shift the page under the pointer.
  const listed = faults.filter((fault) => fault.step !== 'fields' || step !== 'fields');
  const View = VIEWS[step];
  const next = ORDER[ORDER.indexOf(step) + 1];

  return (
    <>
      <PageHeader
        title={id ? stored.name : 'New request'}
        back={{ to: '/requests', label: 'Requests' }}
      >
        {!next && draft.documents.length > 0 && (
          <Button
            variant="default"
            onClick={() => dialog.show(<DraftAsTemplate draft={draft} onClose={dialog.close} />)}
          >
            Save as template
          </Button>
        )}
        <Button
          variant="default"
          loading={goal === 'save'}
          disabled={goal === 'send'}
          onClick={() => run('save')}
        >
          Save draft
        </Button>
        {next && <Button onClick={() => setStep(next)}>Next: {STEPS[next]}</Button>}
      </PageHeader>
      {listed.length > 0 && (
        <Alert color="red" icon={<IconAlertCircle size={18} aria-hidden />} p="sm" mb="sm">
          {listed.map((fault, index) => (
            <div key={index}>
              {fault.message}{' '}
              {(fault.key ?? fault.property) && (
                <Anchor component="button" underline="always" onClick={() => goTo(fault)}>
                  Show
                </Anchor>
              )}
            </div>
          ))}
        </Alert>
      )}
      <Tabs value={step} onChange={(value) => setStep(value as Step)}>
        <Tabs.List aria-label="Steps" mb="sm">
          {ORDER.map((each, index) => (
            <Tabs.Tab key={each} value={each} fw={each === step ? 600 : 400}>
              {index + 1}. {STEPS[each]}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={step}>
          <View draft={draft} edit={edit} faults={faults} sought={sought} />
        </Tabs.Panel>
      </Tabs>
      {/* Not where Next was, so that a double click on that sends nothing. */}
      {!next && (
        <Group justify="flex-end" mt="md">
          <Button
            leftSection={<IconSend size={16} aria-hidden />}
            loading={goal === 'send'}
            disabled={goal === 'save'}
            onClick={() => run('send')}
          >
            Send
          </Button>
        </Group>
      )}
      {draft !== stored && <LeaveGuard />}
      {dialog.current}
    </>
  );
}
