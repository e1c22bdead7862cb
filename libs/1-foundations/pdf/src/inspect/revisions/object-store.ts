import type { Budget } from '../../budget.js';
import type { SecurityHandler } from '../../encryption/security-handler.js';
import type { ObjectStream } from '../../streams/object-stream.js';
import type { PdfStream, PdfValue } from '../../syntax/values.js';
import type { XrefEntry, XrefSection } from '../../xref/section.js';

/** An object as one cross-reference section lists it. */
export interface Version {
  section: XrefSection;
  /**
   * The file up to the end of the revision that lists the object. The object must lie wholly within
   * it.
   */
  bytes: Buffer;
  entry?: XrefEntry;
  /** The cached value, for an object that is not in an object stream. */
  value?: PdfValue;
}

/** Every version of every object, shared by revisions that build on one another. */
export class ObjectStore {
  security: SecurityHandler | undefined;
  readonly containers = new Map<
    PdfStream,
    { objects: ObjectStream; read: Map<number, PdfValue> }
  >();
  private readonly versions = new Map<number, Version[]>();

  constructor(
    readonly budget: Budget,
    readonly skew: number,
  ) {}

  /** Sections come oldest first. */
  add(section: XrefSection, bytes: Buffer): void {
    for (const number of section.numbers()) {
      this.budget.spend('values', 4);
      const versions = this.versions.get(number);
      if (versions) versions.push({ section, bytes });
      else this.versions.set(number, [{ section, bytes }]);
    }
  }

  /** The version in force at `end`. Quick for the newest revisions, which are the ones asked for. */
  find(number: number, end: number): Version | undefined {
    this.budget.spend('steps');
    const version = this.versions.get(number)?.findLast(({ bytes }) => bytes.length <= end);
    if (version) version.entry ??= version.section.find(number);
    return version;
  }
}
