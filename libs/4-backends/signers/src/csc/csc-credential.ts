/** What a customer gives to reach a key: `accessToken`, or `clientId` and `clientSecret`. */
export interface CscAccess {
  remoteId: string;
  accessToken?: string;
  clientId?: string;
  clientSecret?: string;
  pin?: string;
}

export interface CscSource extends CscAccess {
  kind: 'csc';
  signer: string;
}

/** The provider's names for the PIN and the one-time code, where it demands them. */
export interface AuthObjectIds {
  pinId?: string;
  otpId?: string;
}

/** Everything needed to sign. It is stored as JSON, in the vault. */
export interface CscSecret extends CscAccess, AuthObjectIds {
  /** The OID of the signature algorithm. `signAlgoFor` adapts it to each digest. */
  signAlgo: string;
}
