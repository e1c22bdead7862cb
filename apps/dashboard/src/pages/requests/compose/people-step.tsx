import {
  Alert,
  Button,
  Card,
  Group,
  NativeSelect,
  Stack,
  Text,
  TextInput,
  Title,
} from '@mantine/core';
import { IconCircleFilled, IconPlus } from '@tabler/icons-react';
import type { ChangeEvent, ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { choices } from '../../../components/choices.js';
import { NumberField } from '../../../components/number-field.js';
import { useSession } from '../../../session/use-session.js';
import { changed, newPerson, type Person } from '../draft/draft.js';
import { messageAt } from '../draft/faults.js';
import { colorOf } from '../fields/field-look.js';
import { CHECKS, DELIVERIES, LANGUAGES, ROLES } from '../wording.js';
import type { StepProps } from './steps.js';

const MAX_PEOPLE = 50;

export function PeopleStep(props: StepProps): ReactNode {
  const { draft, edit } = props;
  const { mail } = useSession();

  function add(): void {
    const person = newPerson(
      mail !== null,
      Math.max(...draft.people.map(({ order }) => order)) + 1,
    );
    flushSync(() => edit(({ people }) => ({ people: [...people, person] })));
    document.getElementById(`${person.key}-name`)?.focus();
  }

  return (
    <Stack gap="sm">
      {mail === null && (
        <Alert color="yellow" role="status" p="sm">
          This service has no mail server. After sending, copy each person’s link and pass it on.
        </Alert>
      )}
      {draft.people.map((person, index) => (
        <PersonCard key={person.key} {...props} person={person} title={`Person ${index + 1}`} />
      ))}
      <Group>
        <Button
          variant="default"
          leftSection={<IconPlus size={16} aria-hidden />}
          disabled={draft.people.length >= MAX_PEOPLE}
          onClick={add}
        >
          Add a person
        </Button>
        <Text size="sm" c="dimmed">
          People are asked in their order. Those with the same number are asked at once.
        </Text>
      </Group>
    </Stack>
  );
}

function PersonCard(props: StepProps & { person: Person; title: string }): ReactNode {
  const { draft, edit, faults, person, title } = props;
  const { key } = person;
  const set = (change: Partial<Person>): void =>
    edit(({ people }) => ({ people: changed(people, key, change) }));
  const input = (name: keyof Person): object => ({
    id: `${key}-${name}`,
    value: person[name],
    error: messageAt(faults, key, name),
    onChange: (event: ChangeEvent<{ value: string }>) => set({ [name]: event.currentTarget.value }),
  });
  const remove = (): void =>
    edit(({ people, fields }) => ({
      people: people.filter((each) => each.key !== key),
      fields: fields.filter(({ personKey }) => personKey !== key),
    }));
  const acts = person.role !== 'cc';

  return (
    <Card id={key} tabIndex={-1} component="section" aria-label={title} padding="md">
      <Group gap="xs" mb="xs" mih={26}>
        <IconCircleFilled size={12} color={colorOf(draft, key)} aria-hidden />
        <Title order={2}>{title}</Title>
        {draft.people.length > 1 && (
          <Button variant="subtle" color="red" size="compact-sm" ml="auto" onClick={remove}>
            Remove
          </Button>
        )}
      </Group>
      <Stack gap="xs">
        <div className="columns" style={{ '--column-width': '12rem' } as object}>
          <TextInput label="Name" maxLength={255} autoComplete="off" {...input('name')} />
          <TextInput label="Email" inputMode="email" autoComplete="off" {...input('email')} />
          <NativeSelect
            label="Language"
            data={choices(LANGUAGES, 'Not set')}
            {...input('language')}
          />
        </div>
        <div className="columns" style={{ '--column-width': '8.5rem' } as object}>
          <NativeSelect label="Role" data={choices(ROLES)} {...input('role')} />
          {acts && (
            <NumberField
              label="Order"
              min={1}
              max={1000}
              required
              {...input('order')}
              onChange={(order) => typeof order === 'number' && set({ order })}
            />
          )}
          {acts && <NativeSelect label="Check" data={choices(CHECKS)} {...input('verification')} />}
          <NativeSelect label="Link" data={choices(DELIVERIES)} {...input('delivery')} />
        </div>
        {messageAt(faults, key) && (
          <Text size="sm" c="red">
            {messageAt(faults, key)}
          </Text>
        )}
      </Stack>
    </Card>
  );
}
