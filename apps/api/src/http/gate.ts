import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Authenticator, type Caller, deliveryDefaultsOf, isAdmin, Suspended } from '#accounts';
import { Config } from '#config';
import { isSameSecret } from '#data';
import { DatabaseHealth, DatabaseUnavailable } from '#database';
import { Forbidden, NotFound, Unauthenticated } from '#errors';
import { RecipientLinks } from '#signing-requests';
import { BrowserSessions } from './browser-sessions.js';
import {
  type CallerAccess,
  type EndpointClass,
  type RecipientAccess,
  WORKSPACE_HEADER,
} from './endpoint.js';
import { isRead } from './etags.js';
import { RequestLimits } from './request-limits.js';

const GUARDED_PATHS = /^\/(v1|admin|signing|dashboard\/api)\//;

/**
 * Authenticates, authorizes and rate-limits each request. It is a Fastify hook, because a Nest
 * guard would run only after the body has been read.
 */
@Injectable()
export class Gate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly limits: RequestLimits,
    private readonly database: DatabaseHealth,
    private readonly config: Config,
    private readonly browser: BrowserSessions,
    private readonly links: RecipientLinks,
  ) {}

  install(fastify: FastifyInstance): void {
    fastify.addHook('onRoute', ({ method, url, config }) => {
      const route = `${String(method)} ${url}`;
      const endpoint = config?.endpoint;
      if (!endpoint && GUARDED_PATHS.test(url)) {
        throw new Error(`${route} needs an @Endpoint decorator.`);
      }
      if (endpoint && !['operator', 'visitor'].includes(endpoint.access) && !endpoint.class) {
        throw new Error(`${route} needs a rate limit class.`);
      }
    });
    // A refused request never calls `done`, so no later hook reads its body.
    fastify.addHook('onRequest', (request, reply, done) => {
      this.admit(request, reply).then((goesOn) => goesOn && done(), done);
    });
    fastify.addHook('preHandler', (request, _reply, done) => {
      if (isRead(request)) done();
      else this.admitChange(request).then(() => done(), done);
    });
    this.limits.install(fastify);
  }

  private async admit(request: FastifyRequest, reply: FastifyReply): Promise<boolean> {
    const { endpoint } = request.routeOptions.config;
    if (request.is404) return this.refuseUnknownPath(request, reply);
    if (endpoint?.access === 'operator') this.admitOperator(request);
    else if (endpoint?.access === 'visitor') this.browser.assertOwnOrigin(request);
    else if (endpoint?.access === 'recipient') return this.admitRecipient(request, reply, endpoint);
    else if (endpoint) return this.admitCaller(request, reply, endpoint);
    return true;
  }

  /** An unknown path is a 404 with any key. A valid key also gets its rate limit headers. */
  private async refuseUnknownPath(request: FastifyRequest, reply: FastifyReply): Promise<never> {
    const caller = await this.identify(request).catch(() => undefined);
    if (caller) await this.limits.describe(reply, caller);
    throw new NotFound('endpoint');
  }

  private admitOperator(request: FastifyRequest): void {
    const { adminToken } = this.config;
    if (!adminToken) throw new NotFound('endpoint');
    if (!isSameSecret(bearerOf(request, 'admin token'), adminToken)) {
      throw new Unauthenticated('The admin token is not valid.');
    }
    const outage = this.outageFor(request);
    if (outage) throw outage;
  }

  /** A deletion is tried despite a write fault, since it may be what frees a full disk. */
  private outageFor(request: FastifyRequest): Error | undefined {
    if (!this.database.isUp) return new DatabaseUnavailable(false);
    if (isRead(request) || request.method === 'DELETE') return undefined;
    return this.database.writeFault.refusal;
  }

  private async admitCaller(
    request: FastifyRequest,
    reply: FastifyReply,
    endpoint: CallerAccess,
  ): Promise<boolean> {
    const caller = await this.identify(request, endpoint);
    const requestClass = classOf(endpoint, caller);
    request.caller = caller;
    request.organizationId = caller.organization.id;
    request.requestClass = requestClass;

    const forbidden = whyForbidden(endpoint, caller);
    // A request refused for an outage is not counted, or its retry could get a 429.
    const outage = this.outageFor(request);
    if (outage || requestClass === 'unlimited') await this.limits.describe(reply, caller);
    // A forbidden request never gets a 429, which would suggest that a retry can succeed.
    else if (forbidden) await this.limits.charge(reply, caller, requestClass);
    else if (!(await this.limits.enforce(reply, caller, requestClass))) return false;
    if (forbidden) throw forbidden;
    if (outage) throw outage;

    request.caller = await this.inNamedWorkspace(request, caller);
    return true;
  }

  private async admitRecipient(
    request: FastifyRequest,
    reply: FastifyReply,
    endpoint: RecipientAccess,
  ): Promise<boolean> {
    const outage = this.outageFor(request);
    if (outage) throw outage;
    const recipient = await this.links.open(bearerOf(request, "link's token"));
    const organizationId = recipient.organization.id;
    request.recipient = recipient;
    request.organizationId = organizationId;
    request.requestClass = endpoint.class;
    request.logFields = { organizationId, recipientId: recipient.recipientId };
    return this.limits.enforce(reply, recipient, endpoint.class);
  }

  /** A body may take an hour to arrive, so its sender is checked again once it has. */
  private async admitChange(request: FastifyRequest): Promise<void> {
    const { endpoint } = request.routeOptions.config;
    if (!endpoint) return;
    // A recipient's link is checked again under its request's lock.
    if (endpoint.class && endpoint.access !== 'recipient') {
      const caller = await this.identify(request, endpoint);
      const forbidden = whyForbidden(endpoint, caller);
      if (forbidden) throw forbidden;
      request.caller = await this.inNamedWorkspace(request, caller);
    }
    // Endpoints that take documents report a commit in doubt themselves: they know which of their
    // statements commits.
    request.mayCommit = endpoint.upload !== 'documents';
  }

  private async inNamedWorkspace(request: FastifyRequest, caller: Caller): Promise<Caller> {
    const id = request.headers[WORKSPACE_HEADER.toLowerCase()] as string | undefined;
    return id === undefined ? caller : this.authenticator.inWorkspace(caller, id);
  }

  private async identify(request: FastifyRequest, endpoint?: CallerAccess): Promise<Caller> {
    const needsSession = endpoint?.access === 'member' || endpoint?.access === 'manager';
    if (needsSession || this.browser.tokenOf(request)) return this.browser.identify(request);
    const caller = await this.authenticator.authenticate(bearerOf(request, 'API key'));
    request.logFields = { organizationId: caller.organization.id, apiKeyId: caller.actor.id };
    return caller;
  }
}

function classOf(endpoint: CallerAccess, { actor }: Caller): EndpointClass {
  const { priority } = deliveryDefaultsOf(actor);
  return endpoint.class === 'sign' && priority === 'bulk' ? 'bulk' : endpoint.class;
}

function whyForbidden(endpoint: CallerAccess, caller: Caller): Forbidden | undefined {
  const despite = 'despite' in endpoint ? endpoint.despite : undefined;
  if (caller.suspended && !despite?.includes('suspended')) return new Suspended();
  if (caller.lacksSecondFactor && !despite?.includes('second-factor-required')) {
    const message = 'Your organization requires a second factor. Set one up first.';
    return new Forbidden('second-factor-required', message);
  }
  if (caller.actor.role === 'member' && !isOpenToMembers(endpoint)) {
    return new Forbidden('role', 'This needs the role owner or admin.');
  }
  if (endpoint.access === 'admin' && !isAdmin(caller.actor)) {
    return new Forbidden('role', 'This needs an API key with the role admin.');
  }
  return undefined;
}

/** The role `member` may only read and verify. */
function isOpenToMembers(endpoint: CallerAccess): boolean {
  if (endpoint.access === 'key') return endpoint.class === 'read' || endpoint.class === 'verify';
  return endpoint.access === 'member';
}

function bearerOf(request: FastifyRequest, what: string): string {
  const { authorization } = request.headers;
  if (!authorization) throw new Unauthenticated(`Send the ${what} as "Authorization: Bearer …".`);
  return authorization.replace(/^Bearer\s+/i, '');
}
