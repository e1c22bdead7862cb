-- From here on, each function is a file in its library's `sql` folder, which `migrate` applies.

CREATE TABLE database_functions (
  name text PRIMARY KEY,
  checksum text NOT NULL
);

CREATE TABLE database_version (
  generation integer PRIMARY KEY,
  function_revision integer NOT NULL
);

DROP ROUTINE
  refuse, queue_now, commit_without_waiting, adopt_object, doom_objects, store_blobs, retain_blob,
  release_blob, claim_idempotency_keys, held_seconds, find_signature, first_waiting, has_worker,
  is_starting, estimated_wait, check_room, documents_of, settle_repeats, record_request, admit,
  lock_signer, is_any_held, first_ready, narrow_share, narrow_room, next_in_turn, leave_backlog,
  free_slots, occupy_slots, start_signatures, grant_slots, has_own_queue, reserve_slot, take_slots,
  release_slots, count_in_batch, count_outcomes, end_signatures, fail_signatures, finish, withdraw,
  end_unstarted, overdue, vacate, give_back, make_way, recover_slots, pin_plans, store_signed,
  take_signed, end_signed, add_later_callback, public_event_id, fan_out_workspace, fan_out,
  next_deliveries, grant_deliveries, erase_signature, erase_document, retained_since,
  survey_retention, erase_old_signatures, erase_old_documents, erase_old_verifications,
  traceparent_of, webhook_lag, state_fact, connections_stating, join_service, bar_other_keys,
  bar_workers, end_unfinished;
