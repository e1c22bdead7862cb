import { Checkbox, Group, NativeSelect, Radio, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { ApiKey } from '#api-types';
import { api } from '../../api/call.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { NumberField } from '../../components/number-field.js';
import { faultOf, fromSeconds, toSeconds, UNITS } from './time-in-queue.js';

export function DeliveryDialog(props: { apiKey: ApiKey; onClose: () => void }): ReactNode {
  const { apiKey, onClose } = props;
  const { id, name, priority, asyncDefault, expiresSecondsDefault } = apiKey;
  const form = useForm({
    initialValues: { priority, asyncDefault, ...fromSeconds(expiresSecondsDefault) },
    validate: { amount: (_, values) => faultOf(values) },
  });
  const submit = useSubmit(
    form,
    ({ priority, asyncDefault, ...time }) =>
      api('PATCH /v1/api-keys/{id}', {
        id,
        seen: apiKey,
        body: { priority, asyncDefault, expiresSecondsDefault: toSeconds(time) },
      }),
    { done: 'Delivery is changed.', onSuccess: onClose },
  );

  return (
    <FormDialog title="Change delivery" confirm="Save" submit={submit} onClose={onClose}>
      <Text size="sm">
        For what <b>{name}</b> sends from now on. Signatures that already wait stay as they are.
      </Text>
      <Radio.Group label="Lane" {...form.getInputProps('priority')}>
        <Stack gap="sm" mt={6}>
          <Radio
            value="interactive"
            label="Interactive"
            description="Someone is waiting for it. It goes first."
          />
          <Radio
            value="bulk"
            label="Bulk"
            description="Goes after interactive work, with its own rate limit and a larger backlog. Always answered with a 202."
          />
        </Stack>
      </Radio.Group>
      <Checkbox
        label="Always asynchronous"
        description="Answer with a 202 at once, without waiting for the signature."
        {...form.getInputProps('asyncDefault', { type: 'checkbox' })}
      />
      <NumberField
        label="Time in the queue"
        description="A signature that has not started by then expires, and can be retried. At most 24 hours."
        placeholder={`Default: ${form.values.priority === 'bulk' ? '24 hours' : '15 minutes'}`}
        decimal
        min={0}
        styles={{ wrapper: { flex: 1, margin: 0 } }}
        inputContainer={(input) => (
          <Group gap="xs" wrap="nowrap" my={5}>
            {input}
            <NativeSelect
              aria-label="Unit"
              data={Object.keys(UNITS)}
              {...form.getInputProps('unit')}
            />
          </Group>
        )}
        {...form.getInputProps('amount')}
      />
    </FormDialog>
  );
}
