import type { Credential } from '#api-types';

/** The `CN` of a distinguished name, or all of it if it has none. */
export function commonNameOf(subject: string): string {
  const attributes = subject.match(/(?:\\.|[^,+\\])+/g) ?? [];
  const common = attributes.find((attribute) => attribute.trimStart().startsWith('CN='));
  return common?.trimStart().slice(3).replace(/\\(.)/g, '$1') ?? subject;
}

/** Select labels by id. Credentials with the same name are told apart by the end of their ids. */
export function credentialLabels(credentials: Credential[] = []): Record<string, string> {
  return Object.fromEntries(
    credentials.map(({ id, subject }) => [id, `${commonNameOf(subject)} (…${id.slice(-4)})`]),
  );
}
