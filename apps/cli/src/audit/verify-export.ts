import { z } from 'zod';
import { hashAfter } from '#accounts/chain-format';
import { shown } from '#data/names';
import { CommandError } from '../command-error.js';
import { type CheckedHead, readHead } from './read-head.js';
import { linesOf, parseJson } from './read-lines.js';

const Line = z.strictObject({ event: z.string(), hash: z.string() });
const Event = z.object({ organizationId: z.string() });

export interface VerifyFlags {
  head: string;
  key?: string;
}

/** Returns what was proved, or throws the first fault. */
export async function verifyExport(file: string, flags: VerifyFlags): Promise<string> {
  const head = await readHead(flags.head, flags.key);
  const { organizationId, count, signedAt, fingerprint } = head;
  const length = await checkLines(file, head);
  if (length < count) {
    throw new CommandError(
      `Line ${length + 1} is missing: the head covers ${count} lines. The export was cut short, or taken before the head.`,
    );
  }
  return [
    `Verified: the head of ${signedAt} covers the first ${count} of ${length} events of ${organizationId}.`,
    length > count && 'The rest continue the chain, but only a newer head can vouch for them.',
    flags.key === undefined
      ? `The head brought its own key, ${fingerprint}. Pass --key to check that it is your installation's.`
      : `It was signed with the given key, ${fingerprint}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Returns how many there are. */
async function checkLines(file: string, head: CheckedHead): Promise<number> {
  let previous = '';
  let length = 0;
  let hasEnded = false;
  const fault = (what: string): Error => new CommandError(`Line ${length + 1} ${what}`);
  for await (const text of linesOf(file)) {
    // Editors add empty lines at the end.
    if (!text.trim()) {
      hasEnded = true;
      continue;
    }
    if (hasEnded) throw fault('is empty.');
    const { data: line } = Line.safeParse(parseJson(text));
    if (!line) throw fault('is cut short, or is not an event with its hash.');
    if (hashAfter(previous, line.event) !== line.hash) {
      throw fault('does not match its hash. It was changed or moved, or a line before it is gone.');
    }
    const { data: event } = Event.safeParse(parseJson(line.event));
    if (!event) throw fault('does not hold an audit event.');
    if (event.organizationId !== head.organizationId) {
      const other = shown(event.organizationId);
      throw fault(`is of another organization, ${other}. The head is of ${head.organizationId}.`);
    }
    if (length + 1 === head.count && line.hash !== head.hash) {
      throw fault("does not have the head's hash. The log was rewritten at or before this line.");
    }
    previous = line.hash;
    length += 1;
  }
  return length;
}
