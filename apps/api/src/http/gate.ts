import { createHash, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Authenticator } from '#accounts';
import { Config, Forbidden, NotFound, Unauthenticated } from '#platform';
import type { EndpointConfig } from './endpoint.js';

const GUARDED_PATHS = /^\/(v1|admin)\//;

/** Decides who may call. A Fastify hook, since a Nest guard runs only after the body is read. */
@Injectable()
export class Gate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly config: Config,
  ) {}

  install(fastify: FastifyInstance): void {
    fastify.addHook('onRoute', ({ method, url, config }) => {
      if (GUARDED_PATHS.test(url) && !config?.endpoint) {
        throw new Error(`${String(method)} ${url} needs an @Endpoint decorator.`);
      }
    });
    fastify.addHook('onRequest', async (request) => {
      const { endpoint } = request.routeOptions.config;
      if (request.is404) throw new NotFound('endpoint');
      if (endpoint?.access === 'operator') this.admitOperator(request);
      else if (endpoint) await this.admitKey(request, endpoint);
    });
  }

  private admitOperator(request: FastifyRequest): void {
    const { adminToken } = this.config;
    if (!adminToken) throw new NotFound('endpoint');
    const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
    if (!timingSafeEqual(digest(bearerOf(request, 'admin token')), digest(adminToken))) {
      throw new Unauthenticated('The admin token is not valid.');
    }
  }

  private async admitKey(request: FastifyRequest, endpoint: EndpointConfig): Promise<void> {
    const caller = await this.authenticator.authenticate(bearerOf(request, 'API key'));
    request.caller = caller;
    request.logFields = { organizationId: caller.organization.id, apiKeyId: caller.apiKey.id };
    if (caller.suspended) throw new Forbidden('suspended', 'The organization is suspended.');
    if (endpoint.access === 'admin' && caller.apiKey.role !== 'admin') {
      throw new Forbidden('role', 'This needs an API key with the role admin.');
    }
  }
}

function bearerOf(request: FastifyRequest, what: string): string {
  const { authorization } = request.headers;
  if (!authorization) throw new Unauthenticated(`Send the ${what} as "Authorization: Bearer …".`);
  return authorization.replace(/^Bearer\s+/i, '');
}
