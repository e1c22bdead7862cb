export interface EncryptedColumn {
  table: string;
  column: string;
  /** The table's primary key. */
  key: string;
  /** The column that holds the context which the value is bound to. */
  context: string;
  /** Rows for each step. Keep it low where a value can be megabytes long. */
  step: number;
}

const encrypted = (
  table: string,
  column: string,
  rest?: Partial<EncryptedColumn>,
): EncryptedColumn => ({
  table,
  column,
  key: 'id',
  context: 'id',
  step: 500,
  ...rest,
});

/** Every column that holds values encrypted by the master key. A test checks it against the schema. */
export const ENCRYPTED_COLUMNS = [
  encrypted('installation_secrets', 'encrypted', { key: 'name', context: 'name' }),
  encrypted('workspaces', 'encrypted_callback_secret'),
  encrypted('members', 'encrypted_totp_secret'),
  encrypted('sso_settings', 'encrypted_client_secret', {
    key: 'organization_id',
    context: 'organization_id',
  }),
  encrypted('credentials', 'encrypted_secret'),
  encrypted('webhooks', 'encrypted_secrets'),
  encrypted('mails', 'encrypted_content', { step: 50 }),
  encrypted('signatures', 'encrypted_options', { context: 'workspace_id' }),
  encrypted('signed_values', 'encrypted_value', {
    key: 'signature_id',
    context: 'signature_id',
    step: 10,
  }),
  encrypted('verifications', 'encrypted_report', { step: 50 }),
  encrypted('signing_requests', 'encrypted_content'),
  encrypted('recipients', 'encrypted_person'),
  encrypted('recipients', 'encrypted_form', { step: 50 }),
  encrypted('recipients', 'encrypted_completion', { step: 50 }),
  encrypted('recipients', 'encrypted_pictures', { step: 10 }),
  encrypted('signing_request_events', 'encrypted_details'),
  encrypted('signing_request_templates', 'encrypted_content', { step: 50 }),
  encrypted('blobs', 'encrypted_key'),
];
