export interface VerifyFlags {
  url?: string;
  signature?: string;
  json?: boolean;
}
