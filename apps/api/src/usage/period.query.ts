import { dayOf, type Period } from '#accounts';
import { InvalidField } from '#errors';
import { Time } from '../input/fields.js';

const DAY_MS = 86_400_000;
const MAX_DAYS = 1000;

export class PeriodQuery {
  @Time({ optional: true, description: 'The first UTC day. Default: the first of the month.' })
  from?: Date;

  @Time({ optional: true, description: 'The last UTC day. Default: today.' })
  to?: Date;
}

/** `to` defaults to today, and `from` to the start of its month. */
export function periodOf(asked: PeriodQuery): Period & { dates: string[] } {
  const to = dayOf(asked.to ?? new Date(Math.max(Date.now(), asked.from?.getTime() ?? 0)));
  const from = asked.from ? dayOf(asked.from) : `${to.slice(0, 8)}01`;
  const length = (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
  if (!(length >= 1 && length <= MAX_DAYS)) {
    throw new InvalidField('from', `must be on or before "to", by less than ${MAX_DAYS} days`);
  }
  const dates = Array.from({ length }, (_, day) =>
    dayOf(new Date(Date.parse(from) + day * DAY_MS)),
  );
  return { from, to, dates };
}
