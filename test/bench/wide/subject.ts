export const KB = 1000;
export const MB = 1000 * KB;

export const WAYS = ['http', 'sdk', 'command', 'browser'] as const;
export type Way = (typeof WAYS)[number];

/** Does the work once, and throws if it failed. */
export type Call = () => Promise<unknown>;

/** For work that cannot simply be repeated. Making a call is not timed. */
export interface Fresh {
  make: () => Promise<Call>;
}

export type Subject = Partial<Record<Way, Call | Fresh>> & {
  /** The document's size, to compare it with a plain PDF signature. */
  bytes?: number;
  /** Printed after the row's figures. */
  note?: () => string;
};
