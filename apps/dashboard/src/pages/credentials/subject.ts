import type { Credential } from '#api-types';
import { commonNameOf } from '#verifications/wording';

export { commonNameOf };

/** Select labels by id. Credentials with the same name are told apart by the end of their ids. */
export function credentialLabels(credentials: Credential[] = []): Record<string, string> {
  return Object.fromEntries(
    credentials.map(({ id, subject }) => [id, `${commonNameOf(subject)} (…${id.slice(-4)})`]),
  );
}
