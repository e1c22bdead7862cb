// The dashboard's own API, which is in no OpenAPI document. The controllers answer in these types and
// the app reads them as `#dashboard-routes`, so this file imports none of the service's code.
// `Time` is a `Date` until it is sent.

import type { OwnLane as Lane, Waiting } from '#signatures/own-queue';

export type { Lane, Waiting };

export type Role = 'owner' | 'admin' | 'member';

export interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
}

export interface Session {
  member: { id: string; email: string; name: string; role: Role };
  organization: { id: string; name: string; tier: string };
  /** With either of these, the session can do little but end. */
  isSuspended: boolean;
  lacksSecondFactor: boolean;
  workspaces: { id: string; name: string }[];
  signInMethod: 'password' | 'invitation' | 'reset-link' | 'sign-in-link' | 'sso';
  csrfToken: string;
  publicUrl: string;
  /** Where mail goes. Only `quillgate dev` has an inbox. */
  mail: 'server' | 'inbox' | null;
}

export interface Link {
  kind: 'invitation' | 'reset' | 'sign-in';
  email: string;
  role: Role;
  organization: { name: string };
}

export interface SsoAddresses {
  redirectUri: string;
  signInUrl: string;
}

export interface SsoOffer {
  /** Its name. */
  organization: string;
  /** The issuer's host. */
  provider: string;
}

export interface IssuedLink<Time = string> {
  url: string;
  expiresAt: Time;
}

export interface Member<Time = string> {
  id: string;
  email: string;
  name: string;
  role: Role;
  createdAt: Time;
  lastSignInAt: Time | null;
  secondFactorSince: Time | null;
}

export interface SecondFactor<Time = string> {
  /** Null if the member has none. */
  since: Time | null;
  recoveryCodesLeft: number;
  isRequired: boolean;
  hasPassword: boolean;
}

export interface TotpSetup {
  secret: string;
  uri: string;
}

export interface RecoveryCodes {
  recoveryCodes: string[];
}

export interface Invitation<Time = string> {
  id: string;
  email: string;
  role: Role;
  createdAt: Time;
  expiresAt: Time;
}

export interface OpenInvitation<Time = string> extends Invitation<Time> {
  /** Why its mail has not gone out. */
  deliveryError: string | null;
  /** What happened to its maker, if that has ended it. */
  revokedBecause: 'password-changed' | 'role-changed' | 'removed' | null;
}

export interface InboxMail<Time = string> {
  id: string;
  createdAt: Time;
  from: { name: string; address: string };
  to: { name?: string; address: string };
  replyTo: string | null;
  subject: string;
  text: string;
  /** Their names. */
  attachments: string[];
}

export interface LimitUse {
  name: string;
  limit: number;
  used: number;
  /** For a limit per key: the busiest one. */
  apiKey?: { id: string; name: string };
}

export interface QuotaUse {
  name: string;
  limit: number | null;
  used: number;
}

export interface Overview {
  lanes: Lane[];
  limits: LimitUse[];
}

export interface TrustedRoot<Time = string> {
  pem: string;
  subject: string;
  /** Null if the certificate's date cannot be read. */
  notBefore: Time | null;
  notAfter: Time | null;
  /** SHA-256, in hex. */
  fingerprint: string;
}

/** Something that a member, a key or the operator did to a signature or a batch. */
export interface Deed<Time = string> {
  action:
    | 'signature.cancelled'
    | 'signature.erased'
    | 'signature.reference_released'
    | 'signature_batch.cancelled';
  actor: { type: string; name: string };
  createdAt: Time;
}

export interface Erasure {
  kind: 'signatures' | 'uploads' | 'verifications' | 'signingRequests';
  count: number;
  /** Counting stopped at `count`. */
  isMore: boolean;
}

/** Each is null unless its retention would become shorter. */
export type RetentionForecast<Time = string> = Record<
  'documents' | 'requests',
  { days: number; effectiveAt: Time; erasures: Erasure[] } | null
>;

/** In points, from the top left of the page. */
type Box = Record<'x' | 'y' | 'width' | 'height', number>;

export interface StampPreview {
  /** One page, in base64. */
  pdf: string;
  stamp: Box;
  emptyFields: Box[];
}

interface Route<Answer, Body = never, Query = unknown> {
  args: [Body];
  query: Query;
  answer: Answer;
}

interface Confirmed {
  password: string;
}

type List<Item> = Route<Page<Item>, never, { limit?: number; after?: string }>;

/** The routes that only the dashboard has, in the form of the API's generated `Routes`. */
export interface DashboardRoutes {
  'GET /dashboard/api/session': Route<Session>;
  'POST /dashboard/api/session': Route<
    Session,
    { email: string; password: string; organizationId?: string; code?: string }
  >;
  'DELETE /dashboard/api/session': Route<void>;
  'POST /dashboard/api/password': Route<void, { currentPassword: string; newPassword: string }>;
  'GET /dashboard/api/password-reset': Route<{ isAvailable: boolean }>;
  'POST /dashboard/api/password-reset': Route<void, { email: string }>;
  'POST /dashboard/api/links/inspect': Route<Link, { token: string }>;
  'POST /dashboard/api/links/accept': Route<
    Session,
    { token: string; name?: string; password?: string; code?: string }
  >;
  'GET /dashboard/api/second-factor': Route<SecondFactor>;
  'POST /dashboard/api/second-factor/setup': Route<TotpSetup>;
  'POST /dashboard/api/second-factor/enable': Route<
    RecoveryCodes,
    Confirmed & { secret: string; code: string }
  >;
  'POST /dashboard/api/second-factor/recovery-codes': Route<RecoveryCodes, Confirmed>;
  'POST /dashboard/api/second-factor/disable': Route<void, Confirmed>;
  'POST /dashboard/api/second-factor/demand': Route<void, Confirmed & { isRequired: boolean }>;
  'POST /dashboard/api/members/{id}/second-factor-reset': Route<void, Confirmed>;
  'GET /dashboard/api/sso': Route<SsoOffer, never, { organizationId: string }>;
  'GET /dashboard/api/sso/addresses': Route<SsoAddresses>;
  'POST /dashboard/api/sso/start': Route<{ url: string }, { organizationId: string }>;
  'POST /dashboard/api/sso/test': Route<{ url: string }>;
  'POST /dashboard/api/sso/finish': Route<
    void,
    { organizationId: string; query: string; password?: string; code?: string }
  >;
  'GET /dashboard/api/members': List<Member>;
  'GET /dashboard/api/members/{id}': Route<Member>;
  'PATCH /dashboard/api/members/{id}': Route<Member, { role: Role }>;
  'DELETE /dashboard/api/members/{id}': Route<void>;
  'POST /dashboard/api/members/{id}/reset-link': Route<IssuedLink>;
  'GET /dashboard/api/invitations': List<OpenInvitation>;
  'POST /dashboard/api/invitations': Route<Invitation & IssuedLink, { email: string; role: Role }>;
  'DELETE /dashboard/api/invitations/{id}': Route<void>;
  'GET /dashboard/api/inbox': List<InboxMail>;
  'GET /dashboard/api/trusted-roots': Route<{ data: TrustedRoot[] }>;
  'GET /dashboard/api/resources/{id}/workspace': Route<Session['workspaces'][number]>;
  'GET /dashboard/api/resources/{id}/deeds': Route<{ data: Deed[] }>;
  'GET /dashboard/api/retention-forecast': Route<
    RetentionForecast,
    never,
    { retentionDays?: number; signingRequestRetentionDays?: number }
  >;
  'POST /dashboard/api/stamp-preview': Route<
    StampPreview,
    {
      pageWidth: number;
      pageHeight: number;
      credentialId?: string;
      reason?: string;
      location?: string;
      appearance: object;
      emptyFields: object[];
    }
  >;
  'GET /dashboard/api/overview': Route<Overview>;
  'GET /dashboard/api/quotas': Route<QuotaUse[]>;
  'GET /dashboard/api/signatures/{id}/waiting': Route<Waiting>;
}
