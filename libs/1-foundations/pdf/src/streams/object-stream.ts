import type { Budget } from '../budget.js';
import { damaged } from '../pdf-rejected.js';
import { readValue } from '../syntax/read-value.js';
import { Scanner } from '../syntax/scanner.js';
import { isCount, type PdfStream, type PdfValue, type Resolve } from '../syntax/values.js';
import { decodeStream } from './decode-stream.js';

export class ObjectStream {
  /** The numbers of the objects in the stream, in order. */
  readonly numbers: number[] = [];
  private readonly data: Buffer;
  private readonly offsets = new Map<number, number>();

  constructor(
    stream: PdfStream,
    resolve: Resolve,
    private readonly budget: Budget,
  ) {
    const count = resolve(stream.dict.get('N'));
    const first = resolve(stream.dict.get('First'));
    if (!isCount(count) || !isCount(first)) throw damaged('an object stream lacks /N or /First');
    // Opening a stream costs far more than reading a value, however small the stream is.
    budget.spend('values', 50 + count);
    this.data = decodeStream(stream, resolve, budget);
    const scanner = new Scanner(this.data, 0, budget);
    for (let index = 0; index < count; index++) {
      const number = scanner.count();
      const offset = scanner.count();
      if (number === undefined || offset === undefined) {
        throw damaged("an object stream's index is incomplete");
      }
      this.numbers.push(number);
      this.offsets.set(number, first + offset);
    }
  }

  /** Whether looking up by index and looking up by object number find the same object. */
  holdsAt(index: number, number: number): boolean {
    return this.numbers[index] === number && this.offsets.size === this.numbers.length;
  }

  read(number: number): PdfValue {
    const offset = this.offsets.get(number);
    if (offset === undefined) throw damaged(`object ${number} is not in its object stream`);
    return readValue(new Scanner(this.data, offset, this.budget));
  }
}
