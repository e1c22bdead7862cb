import type { SignatureReport, VerificationReport } from '#pki';

/** A verification, as the service holds it or as the API returns it. */
export interface Explainable extends VerificationReport {
  id: string;
  document: { name: string | null; size: number; sha256: string };
  createdAt: Date | string;
}

export type Entry = SignatureReport;

/** Labels and their values, in order. A value may have several lines. Absent ones are not shown. */
export type Facts = Record<string, string | undefined>;

export interface Conclusion {
  label: string;
  tone: 'good' | 'warning' | 'bad' | 'neutral';
  /** The verdict and its main cause, in one sentence. */
  sentence: string;
}

export interface Account extends Conclusion {
  /** What the reader should do next. */
  advice: string;
  /** One for each entry of the verification, in the same order. */
  entries: EntryAccount[];
  document: Facts;
}

export interface EntryAccount extends Conclusion {
  /** Such as "Signature 1 of 2". */
  title: string;
  /** Further faults, and notes. */
  remarks: string[];
  /** Who, when, what it covers and what changed later. */
  facts: Facts;
  /** What an expert checks: the chains with their revocation evidence, and the trusted list. */
  evidence: Section[];
}

export interface Section {
  heading: string;
  facts: Facts;
}
