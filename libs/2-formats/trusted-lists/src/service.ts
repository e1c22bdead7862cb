/** A trust service. The URIs that ETSI defines are cut to their end, such as `CA/QC`. */
export interface Service {
  provider: string;
  /** DER in base64. They all have the same key. */
  certificates: string[];
  /** The newest first. Each lasts until the one before it starts. */
  periods: Period[];
  /** Its list is not a member state's. Other countries use the same types and statuses. */
  isOutsideEu?: true;
}

export interface Period {
  /** In milliseconds since 1970. */
  since: number;
  name: string;
  type: string;
  status: string;
  /** The additional service information, such as `ForeSignatures`. */
  uses: string[];
  rules: QualifierRule[];
  /** It has a critical extension that is not known, which could change its meaning. */
  isObscure?: true;
}

/** What the list says about those of the service's certificates that meet the criteria. */
export interface QualifierRule {
  qualifiers: string[];
  criteria: Criterion;
}

export type Criterion =
  | { assert: 'all' | 'atLeastOne' | 'none'; of: Criterion[] }
  | { keyUsage: Record<string, boolean> }
  | { policies: string[] }
  | { purposes: string[] }
  | { subjectAttributes: string[] };

export function periodAt({ periods }: Service, time: Date): Period | undefined {
  return periods.find(({ since }) => since <= time.getTime());
}
