import { notifications } from '@mantine/notifications';
import { useRef, useState } from 'react';
import type { SigningRequest } from '#api-types';
import type { ApiError } from '../../../api/api-error.js';
import { api } from '../../../api/call.js';
import { etagOf } from '../../../api/conflicts.js';
import { useAction } from '../../../api/hooks.js';
import { checkNumberFields } from '../../../components/number-field.js';
import { formOf, optionsInput, recipientInputs } from '../draft/draft-input.js';
import type { Draft } from '../draft/draft.js';
import { type Fault, faultsOf, gapsOf, stillStands } from '../draft/faults.js';

type Goal = 'save' | 'send';

export interface Saving {
  run: (goal: Goal) => void;
  /** What is under way. */
  goal: Goal | undefined;
  faults: Fault[];
}

interface Options {
  /** The stored draft, if there is one, and what it holds. */
  id: string | undefined;
  stored: Draft;
  onDone: (request: SigningRequest) => void;
  onRefused: (first: Fault) => void;
}

async function update(id: string, draft: Draft, stored: Draft): Promise<SigningRequest> {
  let seen = stored.source!;
  // Someone else may have replaced the documents, on which these fields were not placed.
  const isStale = async (): Promise<boolean> =>
    etagOf(await api('GET /v1/signing-requests/{id}', { id })) !== etagOf(seen);
  if (draft.documents !== stored.documents || (await isStale())) {
    const body = formOf(
      { ...optionsInput(draft), recipients: recipientInputs(draft) },
      draft.documents,
    );
    seen = await api('PATCH /v1/signing-requests/{id}', { id, seen, body });
  }
  // As JSON, since a form cannot say that a value is removed.
  const { message = null, redirectUrl = null, ...options } = optionsInput(draft);
  const body = { ...options, message, redirectUrl, recipients: recipientInputs(draft) };
  return api('PATCH /v1/signing-requests/{id}', { id, seen, body });
}

/** Saves or sends the draft, once however often it is asked to. */
export function useSaving(draft: Draft, { id, stored, onDone, onRefused }: Options): Saving {
  const [refusal, setRefusal] = useState<{ of: Draft; faults: Fault[] }>();
  const isBusy = useRef(false);

  function refuse(faults: Fault[]): void {
    isBusy.current = false;
    setRefusal({ of: draft, faults });
    onRefused(faults[0]!);
  }

  async function store(goal: Goal): Promise<SigningRequest> {
    if (id) {
      const saved = await update(id, draft, stored);
      return goal === 'send' ? api('POST /v1/signing-requests/{id}/send', { id }) : saved;
    }
    const input = {
      ...optionsInput(draft),
      recipients: recipientInputs(draft),
      draft: goal === 'save',
    };
    return api('POST /v1/signing-requests', { body: formOf(input, draft.documents) });
  }

  const action = useAction(store, {
    onSuccess: (request) => {
      const message = request.status === 'DRAFT' ? 'The draft is saved.' : 'The request is sent.';
      notifications.show({ message, color: 'green' });
      onDone(request);
    },
    onTheirsKept: onDone,
    onError: (error: ApiError) => refuse(faultsOf(draft, error)),
  });

  function run(goal: Goal): void {
    // A second click can come before React has disabled the button.
    if (isBusy.current || !checkNumberFields()) return;
    const gaps = gapsOf(draft);
    if (gaps.length > 0) return refuse(gaps);
    isBusy.current = true;
    setRefusal(undefined);
    action.mutate(goal);
  }

  return {
    run,
    goal: action.isPending || action.isSuccess ? action.variables : undefined,
    faults: refusal?.faults.filter((fault) => stillStands(fault, refusal.of, draft)) ?? [],
  };
}
