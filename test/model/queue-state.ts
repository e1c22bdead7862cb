import type { BareQueue } from './bare-queue.js';
import { laneOf, type QueueModel, type Signature } from './queue-model.js';

// All that the queue has stored, and all that the model expects, as comparable lines of text.

export async function storedState(queue: BareQueue) {
  const rows = await queue.sql<{ line: string }>(
    `SELECT concat_ws(' ', 'signature', id, status,
       coalesce(error #>> '{details,reason}', error ->> 'name'),
       (extract(epoch FROM started_at) * 1000)::bigint) AS line FROM signatures
     UNION ALL SELECT concat_ws(' ', 'slot', signer, state, signature_id,
       (extract(epoch FROM deadline) * 1000)::bigint, costly_for) FROM slots WHERE state <> 'free'
     UNION ALL SELECT concat_ws(' ', 'waiting', signature_id, costly) FROM backlog
     UNION ALL SELECT concat_ws(' ', 'lane', organization_id, priority, signer, waiting, backlogged)
       FROM lanes WHERE waiting <> 0 OR backlogged
     UNION ALL SELECT concat_ws(' ', 'batch', id, total, done, failed, completed_at IS NOT NULL)
       FROM batches
     UNION ALL SELECT concat_ws(' ', 'members', id, reused, array_to_string(signature_ids, ' '))
       FROM batches
     UNION ALL SELECT concat_ws(' ', 'awaited', signature_id, batch_id)
       FROM awaited_members, generate_series(1, times)
     UNION ALL SELECT concat_ws(' ', 'signed', organization_id, priority, sum(total))
       FROM signed_value_counts GROUP BY organization_id, priority HAVING sum(total) <> 0
     UNION ALL SELECT concat_ws(' ', 'event', type, subject_id) FROM events
     UNION ALL SELECT concat_ws(' ', 'usage', organization_id, sum(signatures)) FROM usage_counts
       GROUP BY organization_id
     UNION ALL SELECT concat_ws(' ', 'results', count(*)) FROM blobs
       WHERE id NOT IN (SELECT document_blob_id FROM signatures WHERE document_blob_id IS NOT NULL)`,
  );
  return rows.map(({ line }) => line).sort();
}

export function expectedState({ signatures, batches, slots, waiting, signed }: QueueModel) {
  const lines: string[] = [];
  const add = (...words: (string | number | undefined)[]) =>
    lines.push(words.filter((word) => word !== undefined).join(' '));

  for (const { id, outcome, startedAt } of signatures) {
    const status = outcome === undefined ? 'WAIT_SIGN' : outcome === 'DONE' ? 'DONE' : 'ERROR';
    add('signature', id, status, status === 'ERROR' ? outcome : undefined, startedAt);
    if (outcome) add('event', status === 'DONE' ? 'signature.completed' : 'signature.failed', id);
  }
  for (const { signer, state, signature, deadline } of slots) {
    const costlyFor = signature?.isCostly ? signature.credential.organizationId : undefined;
    add('slot', signer, state, signature?.id, deadline, costlyFor);
  }
  for (const { id, isCostly } of waiting) add('waiting', id, isCostly ? 't' : 'f');
  for (const [lane, members] of groups(waiting, laneOf)) add('lane', lane, members.length, 't');

  const backlogOf = ({ credential, lane }: Signature) => `${credential.organizationId} ${lane}`;
  for (const [backlog, values] of groups(signed, backlogOf)) add('signed', backlog, values.length);

  for (const [id, members] of batches) {
    const reused = members.filter((each, at) => each.batchId !== id || members.indexOf(each) < at);
    add('members', id, reused.length, ...members.map((each) => each.id));
    for (const each of reused) if (!each.outcome) add('awaited', each.id, id);
    const ended = members.filter(({ outcome }) => outcome).length;
    const done = members.filter(({ outcome }) => outcome === 'DONE').length;
    add('batch', id, members.length, done, ended - done, ended === members.length ? 't' : 'f');
    if (ended === members.length) add('event', 'signature_batch.completed', id);
  }

  const done = signatures.filter(({ outcome }) => outcome === 'DONE');
  for (const [id, members] of groups(done, ({ credential }) => credential.organizationId)) {
    add('usage', id, members.length);
  }
  add('results', done.length);
  return lines.sort();
}

function groups<Item>(items: Item[], keyOf: (item: Item) => string | undefined) {
  const keys = [...new Set(items.map(keyOf))].filter((key) => key !== undefined);
  return keys.map((key) => [key, items.filter((item) => keyOf(item) === key)] as const);
}
