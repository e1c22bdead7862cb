// The dashboard reads these types too, as `#signatures/own-queue`, so this file imports nothing.

export interface OwnLane {
  signer: string;
  priority: 'interactive' | 'bulk';
  waiting: number;
  oldestAgeSeconds: number | null;
  signerState: 'running' | 'paused' | 'down' | 'no-worker';
}

export interface Waiting {
  /** `null` once it has ended. */
  reason:
    | 'turn'
    | 'signing'
    | 'timestamping'
    | 'signer-paused'
    | 'signer-down'
    | 'no-worker'
    | 'credential-held'
    | 'wrong-pin'
    | 'revoked'
    | 'suspended'
    | null;
  /** The organization's own signatures before it in its lane. `null` once it has started. */
  ahead: number | null;
}
