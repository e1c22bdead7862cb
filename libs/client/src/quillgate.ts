import type { Signature, Verification } from './api-types.js';
import { type AuditEvents, auditEventsOf } from './audit-events.js';
import { type Documents, documentsOf } from './documents.js';
import type { Destination } from './files/destination.js';
import { Transport } from './http/transport.js';
import { type Method, methodOf, type Resource, resourceOf } from './methods.js';
import type { ClientOptions } from './options.js';
import { RESOURCES } from './resources.js';
import { type Verifications, verificationsOf } from './verifications.js';
import { verify, type VerifyOptions, type VerifySource } from './verify.js';
import {
  type SigningRequests,
  signingRequestsOf,
  type SigningRequestTemplates,
  signingRequestTemplatesOf,
} from './signing-requests.js';
import { Batches } from './signing/batches.js';
import { extending, type ExtendOptions, type ExtendSource } from './signing/extend.js';
import type { Signed } from './signing/outcomes.js';
import { signing } from './signing/sign.js';
import { Signatures } from './signing/signatures.js';
import type { SignOptions, SignSource } from './signing/sources.js';

type Plain<Name extends keyof typeof RESOURCES> = Resource<(typeof RESOURCES)[Name]>;

/** A client for one API key. Share one instance, so that its calls are paced together. */
export class Quillgate {
  readonly signatures: Signatures;
  readonly batches: Batches;
  readonly documents: Documents;
  readonly signingRequests: SigningRequests;
  readonly signingRequestTemplates: SigningRequestTemplates;
  readonly verifications: Verifications;
  readonly credentials: Plain<'credentials'>;
  readonly templates: Plain<'templates'>;
  readonly webhooks: Plain<'webhooks'>;
  readonly callbacks: Plain<'callbacks'>;
  readonly apiKeys: Plain<'apiKeys'>;
  readonly workspaces: Plain<'workspaces'>;
  readonly organization: Plain<'organization'>;
  readonly sso: Plain<'sso'>;
  readonly settings: Plain<'settings'>;
  readonly trustedLists: Plain<'trustedLists'>;
  readonly auditEvents: AuditEvents;
  readonly me: Method<'GET /v1/me'>;
  readonly usage: Method<'GET /v1/usage'>;
  private readonly transport: Transport;

  constructor(options: ClientOptions = {}) {
    const transport = (this.transport = new Transport(options));
    this.signatures = new Signatures(transport);
    this.batches = new Batches(transport);
    this.documents = documentsOf(transport);
    this.signingRequests = signingRequestsOf(transport);
    this.signingRequestTemplates = signingRequestTemplatesOf(transport);
    this.verifications = verificationsOf(transport);
    this.credentials = resourceOf(transport, RESOURCES.credentials);
    this.templates = resourceOf(transport, RESOURCES.templates);
    this.webhooks = resourceOf(transport, RESOURCES.webhooks);
    this.callbacks = resourceOf(transport, RESOURCES.callbacks);
    this.apiKeys = resourceOf(transport, RESOURCES.apiKeys);
    this.workspaces = resourceOf(transport, RESOURCES.workspaces);
    this.organization = resourceOf(transport, RESOURCES.organization);
    this.sso = resourceOf(transport, RESOURCES.sso);
    this.settings = resourceOf(transport, RESOURCES.settings);
    this.trustedLists = resourceOf(transport, RESOURCES.trustedLists);
    this.auditEvents = auditEventsOf(transport);
    this.me = methodOf(transport, 'GET /v1/me');
    this.usage = methodOf(transport, 'GET /v1/usage');
  }

  /** Returns the signed file, whether the service responded with 200 or 202. */
  async sign(source: SignSource, options?: SignOptions): Promise<Signed> {
    return signing(this.transport, source, options).result();
  }

  /** Like `sign`, but streams the signed file to a path or a stream. */
  async signTo(source: SignSource, to: Destination, options?: SignOptions): Promise<Signature> {
    return signing(this.transport, source, options).resultTo(to);
  }

  /** Returns as soon as the signature is stored. Its outcome arrives as a webhook or callback. */
  async submit(source: SignSource, options?: SignOptions): Promise<Signature> {
    return signing(this.transport, source, options).accepted();
  }

  /** Raises the signatures in anyone's file to a level, and returns the extended file. */
  async extend(source: ExtendSource, options: ExtendOptions): Promise<Signed> {
    return extending(this.transport, source, options).result();
  }

  /** Like `extend`, but streams the extended file to a path or a stream. */
  async extendTo(
    source: ExtendSource,
    to: Destination,
    options: ExtendOptions,
  ): Promise<Signature> {
    return extending(this.transport, source, options).resultTo(to);
  }

  /** Returns as soon as the extension is stored, as `submit` does for a signature. */
  async submitExtension(source: ExtendSource, options: ExtendOptions): Promise<Signature> {
    return extending(this.transport, source, options).accepted();
  }

  /** Returns the report, whatever its verdict. With `signature`, the source may be any file. */
  verify(source: VerifySource, options?: VerifyOptions): Promise<Verification> {
    return verify(this.transport, source, options);
  }
}
