import type { AlgorithmChoice, SigningAlgorithm } from '../keys/signing-algorithms.js';
import type { ValidationData } from '../long-term/validation-data.js';
import type { ToBeSigned } from '../signing.js';
import type { TimestampFunction } from '../timestamps/timestamp.js';
import type { Findings, SignatureLevel, VerificationSubject } from '../verify/report.js';
import type { Trust } from '../verify/trust.js';
import type { Bundling } from './bundling.js';
import type { DocumentAccess, DocumentTask } from './document-access.js';
import type { FileExtension } from './file-extension.js';
import type { Packaging } from './packaging.js';

export interface Signing<Options> extends AlgorithmChoice {
  packaging: Packaging;
  level: SignatureLevel;
  options: Options;
  /** If the packaging does not need the content, only its digest can be had. */
  document: DocumentAccess;
  /** What the request called the document. */
  documentName?: string;
  /** DER, the signer's certificate first. */
  chain: Buffer[];
  signingTime: Date;
}

/** All that a format gets in order to reach a higher level. There is no key in it. */
export interface Extending<Options> extends Pick<
  Signing<Options>,
  'packaging' | 'level' | 'options' | 'document'
> {
  /** In every attempt, the first call gets the same timestamp for the same digest. */
  timestamp: TimestampFunction;
  /**
   * Replaces the state for later attempts. Call it after a further timestamp, whose digest they
   * could not compute again. `state` is called only if it has to be stored.
   */
  checkpoint: (state: () => object) => void;
  /** For the signer's chain, as of this signature timestamp, and for the timestamp's own chain. */
  signatureData: (token: Buffer) => Promise<ValidationData>;
  /** For the chain of an archive timestamp. `known` is used before any server is asked. */
  timestampData: (token: Buffer, known?: ValidationData) => Promise<ValidationData>;
}

/**
 * A signature format. The service calls `prepare`, has the key sign, and then calls `embed` for
 * level B. For a higher level it stores what `keep` returns, and calls `extend` until that succeeds.
 * It never looks into `Prepared` or `State`.
 */
export interface SignatureFormat<
  Options = object,
  Prepared extends { toBeSigned: ToBeSigned } = { toBeSigned: ToBeSigned },
  State extends object = object,
  Tools = object,
> {
  /** The format's name in the API. */
  readonly name: string;
  /** What it signs, for messages: "PDF", or "file". */
  readonly signs: string;
  readonly levels: readonly SignatureLevel[];
  /** The default comes first. */
  readonly packagings: readonly [Packaging, ...Packaging[]];
  /** The request's fields that it takes, apart from those that every signature has. */
  readonly optionNames: readonly string[];

  /** Throws `OptionRefused`, or returns the packaging that the options choose. */
  checkOptions?(options: Options, isHashOnly?: boolean): Packaging;

  /**
   * Those of a key's algorithms that it can write, if that is not all. Throws `OptionRefused` if
   * there are none.
   */
  usableAlgorithms?(offered: SigningAlgorithm[], certificate: Buffer): SigningAlgorithm[];

  prepare(signing: Signing<Options>): Prepared | Promise<Prepared>;
  /** Returns the result at level B. `value` is the key's signature over `prepared.toBeSigned`. */
  embed(prepared: Prepared, value: Buffer, signing: Signing<Options>): Buffer | Promise<Buffer>;

  /** Needed if `levels` has more than B. */
  readonly extension?: {
    /**
     * Returns a JSON object without the keys `chain` and `progress`, which the service adds. It is stored, so
     * `extend` must also read what earlier releases kept.
     */
    keep(prepared: Prepared, value: Buffer): State;
    /** Returns the result at the level asked for. After a failure it is called again. */
    extend(state: State, extending: Extending<Options>): Promise<Buffer>;
  };

  /** Absent if it cannot extend a file that is already signed. It needs `verification`. */
  readonly fileExtension?: FileExtension;

  /** Absent if a signature has one document. */
  readonly bundling?: Bundling;

  /** Absent if it draws nothing on the document. */
  readonly drawing?: {
    /** Whether a signature with these options has slow work, such as shaping or searching text. */
    isSlow(options: Options): boolean;
    /** Whether an event loop can spare the time for `faultOf`. */
    isLightToCheck(options: Options): boolean;
    /** Why the stamp's text cannot be drawn, or with `mustFit`, does not fit its box. */
    faultOf(
      options: Options,
      readFont: (specifier: string) => Buffer,
      mustFit: boolean,
    ): { option: string; message: string } | undefined;
  };

  /** Absent if the format's results do not identify their signer. */
  readonly verification?: {
    /** Goes by the bytes alone: those of `signature` if there is one, else of `document`. */
    recognises(subject: VerificationSubject): boolean;
    verify(subject: VerificationSubject, trust: Trust, tools: Tools): Promise<Findings>;
  };

  /** Each task that it passes to `DocumentAccess.run`, under its function's name. */
  readonly tasks?: Readonly<Record<string, DocumentTask<never, unknown>>>;
  /** Whether this is a library's own way to say `NotQuick`. */
  needsThread?(error: unknown): boolean;
  /**
   * Whether the document caused the error. An error from a thread keeps its fields, but not its
   * class.
   */
  isRejection?(error: Error): boolean;
}

/** An error for which `isRejection` holds. The client gets its reason and message. */
export interface Rejection extends Error {
  reason: string;
}
