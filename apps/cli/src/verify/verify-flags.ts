export interface VerifyFlags {
  url?: string;
  signature?: string;
  extract?: string;
  report?: string;
  json?: boolean;
}
