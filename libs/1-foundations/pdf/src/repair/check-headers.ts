import type { Budget } from '../budget.js';
import { LIMITS } from '../limits.js';
import { byteAt, type Bytes, isWhole } from '../syntax/bytes.js';
import { isDigit } from '../syntax/scanner.js';
import { startAt } from '../xref/find-start.js';

const SPACE = 0x20;
const ZERO = 0x30;
/** An offset times this, plus an object number, is an exact double in files of up to 1 GiB. */
const NUMBERS = LIMITS.objectNumber.max + 1;

interface Place {
  offset: number;
  generation: number;
}

/** Whether that object's header is at `offset`, or after white space there. */
export function isObjectAt(
  body: Bytes,
  number: number,
  { offset, generation }: Place,
  budget: Budget,
): boolean {
  // Nearly every header is `12 0 obj`, which takes a tenth of the time without a scanner.
  let at = offset;
  let found = 0;
  for (let byte = byteAt(body, at); isDigit(byte) && at < offset + 8; byte = byteAt(body, ++at)) {
    found = found * 10 + byte - ZERO;
  }
  const isUsual =
    byteAt(body, at) === SPACE &&
    byteAt(body, at + 1) === ZERO &&
    byteAt(body, at + 2) === SPACE &&
    byteAt(body, at + 3) === 0x6f &&
    !isDigit(byteAt(body, offset - 1));
  if (isUsual && found === number && generation === 0) return true;
  budget.spend('steps', 4);
  const object = startAt(body, offset, budget)?.object;
  return object?.number === number && object.generation === generation;
}

/**
 * Checks that objects are where their entries say. Object numbers follow no order in a file, so
 * one that is read in pieces is checked at the end, by offset, and no piece is fetched twice.
 */
export class HeaderCheck {
  private readonly deferred: number[] = [];

  constructor(
    private readonly body: Bytes,
    private readonly budget: Budget,
  ) {}

  /** False if the object is already known to be elsewhere. */
  add(number: number, place: Place): boolean {
    const { body, budget } = this;
    if (isWhole(body) || place.generation > 0 || place.offset >= body.length) {
      return isObjectAt(body, number, place, budget);
    }
    this.deferred.push(place.offset * NUMBERS + number);
    return true;
  }

  /** Whether all the others are in their places. */
  finish(): boolean {
    const { body, budget } = this;
    if (isWhole(body)) return true;
    const keys = new Float64Array(this.deferred).sort();
    const offsetOf = (key: number): number => Math.floor(key / NUMBERS);
    body.expect(keys.map(offsetOf));
    const holds = keys.every((key) =>
      isObjectAt(body, key % NUMBERS, { offset: offsetOf(key), generation: 0 }, budget),
    );
    body.expect(new Float64Array());
    return holds;
  }
}
