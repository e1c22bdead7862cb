import { TOTP } from 'otpauth';
import { type MemberClient, PASSWORD } from './member-client.js';

const PATH = '/dashboard/api/second-factor';

/** The code that an app shows now, or so many steps of 30 seconds from now. */
export const codeOf = (secret: string, steps = 0) =>
  new TOTP({ secret }).generate({ timestamp: Date.now() + steps * 30_000 });

/** Uses up the present code. The next, `codeOf(secret, 1)`, is accepted at once. */
export async function enrol(member: MemberClient, password = PASSWORD) {
  const { secret } = (await member.post(`${PATH}/setup`)).body;
  const code = codeOf(secret);
  const answer = await member.post(`${PATH}/enable`, { secret, code, password });
  return { secret, code, answer, recoveryCodes: answer.body.recoveryCodes as string[] };
}
