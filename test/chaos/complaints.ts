import type { RoleProcess } from '../support/stack.js';

export const OUTAGE_NOTICES = ['Postgres cannot be reached', 'Redis cannot be reached'];

/** All that the processes wrote, but for `info` lines and the expected messages. */
export function complaintsOf(processes: RoleProcess[], expected: string[] = []) {
  const isExpected = (line: string) =>
    line.startsWith('{"level":"info"') || expected.some((it) => line.endsWith(`"msg":"${it}"}`));
  return processes
    .flatMap((each) => each.logs().split('\n'))
    .filter((line) => line !== '' && !isExpected(line));
}
