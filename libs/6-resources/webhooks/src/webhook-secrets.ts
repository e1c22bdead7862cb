const OLD_SECRET_MS = 24 * 3600_000;
/** Limited, because each secret makes the signature header longer. */
const MAX_SECRETS = 10;

/** The current secret comes first. A replaced one still signs `until` a Unix time in milliseconds. */
export type Secrets = { secret: string; until?: number }[];

export function inForce(secrets: Secrets, now: Date): Secrets {
  return secrets.filter(({ until = Infinity }) => until > now.getTime());
}

export function rotated(secrets: Secrets, secret: string, now: Date): Secrets {
  const old = inForce(secrets, now).map((each) => ({
    until: now.getTime() + OLD_SECRET_MS,
    ...each,
  }));
  return [{ secret }, ...old].slice(0, MAX_SECRETS);
}
