export const UNITS = { hours: 3600, minutes: 60, seconds: 1 };
export const DEFAULT_SECONDS = { interactive: 900, bulk: 86_400 };
const MAX_SECONDS = 86_400;
const MIN_SECONDS = 60;

/** The value as the form holds it. An empty amount means the service's default. */
export interface TimeInQueue {
  amount: number | string;
  unit: keyof typeof UNITS;
}

export function fromSeconds(seconds: number | null): TimeInQueue {
  if (seconds === null) return { amount: '', unit: 'minutes' };
  const unit = seconds % 3600 === 0 ? 'hours' : seconds % 60 === 0 ? 'minutes' : 'seconds';
  return { amount: seconds / UNITS[unit], unit };
}

export function toSeconds({ amount, unit }: TimeInQueue): number | null {
  return amount === '' ? null : Math.round(Number(amount) * UNITS[unit]);
}

export function faultOf(time: TimeInQueue): string | null {
  const seconds = toSeconds(time);
  const isAllowed = seconds === null || (seconds >= MIN_SECONDS && seconds <= MAX_SECONDS);
  return isAllowed ? null : 'Give at least 1 minute and at most 24 hours.';
}
