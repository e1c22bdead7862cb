export interface SealedColumn {
  table: string;
  column: string;
  /** The table's primary key. */
  key: string;
  /** The column that holds the context which the value is bound to. */
  context: string;
  /** Rows in one step. Few where a value can have megabytes. */
  step: number;
}

const sealed = (table: string, column: string, rest?: Partial<SealedColumn>): SealedColumn => ({
  table,
  column,
  key: 'id',
  context: 'id',
  step: 500,
  ...rest,
});

/** Every column that holds values sealed by the master key. A test checks it against the schema. */
export const SEALED_COLUMNS = [
  sealed('installation_secrets', 'sealed', { key: 'name', context: 'name' }),
  sealed('workspaces', 'sealed_callback_secret'),
  sealed('credentials', 'sealed_secret'),
  sealed('webhooks', 'sealed_secrets'),
  sealed('signatures', 'sealed_options', { context: 'workspace_id' }),
  sealed('signed_values', 'sealed_value', {
    key: 'signature_id',
    context: 'signature_id',
    step: 10,
  }),
  sealed('verifications', 'sealed_report', { step: 50 }),
  sealed('blobs', 'sealed_key'),
];
