// Made from the OpenAPI document by `npm run sdk:types`. Do not edit.

import type { RoutesOf } from './route-types.js';

/** Bytes, or their base64. */
export type Bytes = Uint8Array | Blob | string;

export type Routes = RoutesOf<paths>;

export interface paths {
  '/v1/api-keys': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['ApiKeyPage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewApiKeyInput'];
        };
      };
      responses: {
        201: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['IssuedApiKey'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/api-keys/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['ApiKey'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete: {
      parameters: {
        query?: {
          /** @description Also cancels the key's unstarted signatures, even if it was deleted before. */
          cancelWaiting?: boolean;
        };
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['ApiKeyChangesInput'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['ApiKey'];
          };
        };
      };
    };
    trace?: never;
  };
  '/v1/api-keys/{id}/expire': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['ApiKey'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/api-keys/{id}/regenerate': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['IssuedApiKey'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/audit-events': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
          /** @description Such as `api_key.created`. */
          action?: string;
          targetId?: string;
          workspaceId?: string;
          /** @description Who did it: the id of a member or an API key, or `operator`. */
          actorId?: string;
          createdAfter?: string;
          createdBefore?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['AuditEventPage'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/audit-events/actors': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['AuditActorPage'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/audit-events/export': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            '*/*': string;
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/audit-events/head': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['AuditHead'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/audit-events/key': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['AuditKey'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/callback-deliveries': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
          status?: 'pending' | 'delivered' | 'failed';
          /** @description The id of a signature, batch or credential. */
          subjectId?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['WebhookDeliveryPage'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/callback-deliveries/{id}/retry': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        202: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['WebhookDelivery'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/credentials': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['CredentialPage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json':
            | components['schemas']['Pkcs12Credential']
            | components['schemas']['PemCredential']
            | components['schemas']['GeneratedCredential']
            | components['schemas']['SandboxCredential']
            | components['schemas']['CscCredential'];
        };
      };
      responses: {
        201: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Credential'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/credentials/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Credential'];
          };
        };
      };
    };
    put: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json':
            | components['schemas']['Pkcs12Credential']
            | components['schemas']['PemCredential']
            | components['schemas']['IssuedCertificates']
            | components['schemas']['SandboxCredential']
            | components['schemas']['CscCredential'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Credential'];
          };
        };
      };
    };
    post?: never;
    delete: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/credentials/{id}/otp': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SentCode'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/documents': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['DocumentPage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewDocument'];
        };
      };
      responses: {
        201: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Document'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/documents/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Document'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/documents/{id}/content': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            '*/*': string;
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/documents/{id}/fields': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['DocumentFields'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/me': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Me'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/organization': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Organization'];
          };
        };
      };
    };
    put: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['OwnOrganizationInput'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Organization'];
          };
        };
      };
    };
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['OwnOrganizationChangesInput'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Organization'];
          };
        };
      };
    };
    trace?: never;
  };
  '/v1/organization/sso': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Sso'];
          };
        };
      };
    };
    put: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['SsoInput'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Sso'];
          };
        };
      };
    };
    post?: never;
    delete: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/settings': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Settings'];
          };
        };
      };
    };
    put: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['SettingsInput'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Settings'];
          };
        };
      };
    };
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['SettingsChangesInput'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Settings'];
          };
        };
      };
    };
    trace?: never;
  };
  '/v1/signature-batches': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['BatchPage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewBatch'];
        };
      };
      responses: {
        202: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Batch'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signature-batches/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Batch'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signature-batches/{id}/cancel': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Batch'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signature-batches/{id}/content': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            '*/*': string;
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signature-batches/{id}/retry': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['BatchRetry'];
        };
      };
      responses: {
        202: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Batch'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signature-extensions': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: {
          /** @description Adds the signed file as `result.content`. */
          include?: 'content';
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewSignatureExtension'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Signature'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signatures': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
          /** @description `metadata[key]=value`. Every pair must match. */
          metadata?: {
            [key: string]: string;
          };
          createdAfter?: string;
          createdBefore?: string;
          status?: 'WAIT_SIGN' | 'DONE' | 'ERROR';
          /** @description The batch's members, reused ones included. */
          batchId?: string;
          reference?: string;
          /** @description A signature's id, or the start of its reference. */
          search?: string;
          apiKeyId?: string;
          /** @description The `error.code` with which it failed. */
          errorCode?: number;
          /** @description The kind of `ERROR`. `other` is any but a cancellation or an expiry. */
          failure?: 'cancelled' | 'expired' | 'other';
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SignaturePage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: {
          /** @description Adds the signed file as `result.content`. */
          include?: 'content';
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewSignature'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Signature'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signatures/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Adds the signed file as `result.content`. */
          include?: 'content';
        };
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Signature'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete: {
      parameters: {
        query?: {
          /** @description Also frees its reference for a new one, even if it was erased before. */
          releaseReference?: boolean;
        };
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['SignatureChanges'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Signature'];
          };
        };
      };
    };
    trace?: never;
  };
  '/v1/signatures/{id}/cancel': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Signature'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signatures/{id}/content': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            '*/*': string;
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signatures/{id}/retry': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: {
          /** @description Adds the signed file as `result.content`. */
          include?: 'content';
        };
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['SignatureRetry'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Signature'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-request-templates': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequestTemplatePage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewSigningRequestTemplate'];
        };
      };
      responses: {
        201: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequestTemplate'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-request-templates/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequestTemplate'];
          };
        };
      };
    };
    put: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['WholeSigningRequestTemplate'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequestTemplate'];
          };
        };
      };
    };
    post?: never;
    delete: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['SigningRequestTemplateChanges'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequestTemplate'];
          };
        };
      };
    };
    trace?: never;
  };
  '/v1/signing-request-templates/{id}/documents/{index}/content': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
          index: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            '*/*': string;
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-requests': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
          /** @description `metadata[key]=value`. Every pair must match. */
          metadata?: {
            [key: string]: string;
          };
          createdAfter?: string;
          createdBefore?: string;
          status?: 'DRAFT' | 'SENT' | 'COMPLETED' | 'DECLINED' | 'EXPIRED' | 'CANCELLED';
          stalled?: boolean;
          reference?: string;
          templateId?: string;
          /** @description A recipient's whole address, in any case. */
          recipientEmail?: string;
          /** @description A request's id, or whole words of its name and reference, and of its recipients' names and addresses. */
          search?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequestPage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewSigningRequest'];
        };
      };
      responses: {
        201: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequest'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-requests/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequest'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete: {
      parameters: {
        query?: {
          /** @description Also frees its reference for a new one, even if it was erased before. */
          releaseReference?: boolean;
        };
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['SigningRequestChanges'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequest'];
          };
        };
      };
    };
    trace?: never;
  };
  '/v1/signing-requests/{id}/cancel': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['Cancellation'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequest'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-requests/{id}/documents/{index}/content': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
          index: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            '*/*': string;
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-requests/{id}/documents/{index}/original': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
          index: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            '*/*': string;
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-requests/{id}/events': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequestEventPage'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-requests/{id}/evidence': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            '*/*': string;
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-requests/{id}/recipients/{recipientId}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
          recipientId: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['RecipientChanges'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequest'];
          };
        };
      };
    };
    trace?: never;
  };
  '/v1/signing-requests/{id}/recipients/{recipientId}/link': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
          recipientId: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['RecipientLink'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-requests/{id}/remind': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['Reminder'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequest'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/signing-requests/{id}/send': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['SigningRequest'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/templates': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['TemplatePage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewTemplate'];
        };
      };
      responses: {
        201: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Template'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/templates/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Template'];
          };
        };
      };
    };
    put: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['WholeTemplate'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Template'];
          };
        };
      };
    };
    post?: never;
    delete: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['TemplateChanges'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Template'];
          };
        };
      };
    };
    trace?: never;
  };
  '/v1/trusted-lists': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['TrustedListPage'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/usage': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description The first UTC day. Default: the first of the month. */
          from?: string;
          /** @description The last UTC day. Default: today. */
          to?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Usage'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/verifications': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['VerificationSummaryPage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: {
          /** @description Adds the enclosed signed data as `contents`. */
          include?: 'content';
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewVerification'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Verification'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/verifications/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Verification'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/verifications/{id}/report': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            '*/*': string;
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhooks': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['WebhookPage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewWebhook'];
        };
      };
      responses: {
        201: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['WebhookWithSecret'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhooks/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Webhook'];
          };
        };
      };
    };
    put: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['WholeWebhook'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Webhook'];
          };
        };
      };
    };
    post?: never;
    delete: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['WebhookChanges'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Webhook'];
          };
        };
      };
    };
    trace?: never;
  };
  '/v1/webhooks/{id}/deliveries': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
          status?: 'pending' | 'delivered' | 'failed';
          /** @description The id of a signature, batch or credential. */
          subjectId?: string;
        };
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['WebhookDeliveryPage'];
          };
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhooks/{id}/deliveries/{deliveryId}/retry': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
          deliveryId: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        202: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['WebhookDelivery'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhooks/{id}/rotate-secret': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['WebhookWithSecret'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/webhooks/{id}/test': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        202: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['WebhookDelivery'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/workspaces': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: {
          /** @description Default: 50. */
          limit?: number;
          /** @description The `nextCursor` of the page before. */
          after?: string;
        };
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['WorkspacePage'];
          };
        };
      };
    };
    put?: never;
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['NewWorkspaceInput'];
        };
      };
      responses: {
        201: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['NewWorkspace'];
          };
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/v1/workspaces/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Workspace'];
          };
        };
      };
    };
    put: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['WorkspaceInput'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Workspace'];
          };
        };
      };
    };
    post?: never;
    delete: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        204: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    options?: never;
    head?: never;
    patch: {
      parameters: {
        query?: never;
        header?: never;
        path: {
          id: string;
        };
        cookie?: never;
      };
      requestBody: {
        content: {
          'application/json': components['schemas']['WorkspaceChangesInput'];
        };
      };
      responses: {
        200: {
          headers: {
            [name: string]: unknown;
          };
          content: {
            'application/json': components['schemas']['Workspace'];
          };
        };
      };
    };
    trace?: never;
  };
}
export type webhooks = Record<string, never>;
export interface components {
  schemas: {
    ApiKey: {
      id: string;
      workspaceId: string;
      name: string;
      /** @enum {string} */
      role: 'integration' | 'admin';
      /** @enum {string} */
      priority: 'interactive' | 'bulk';
      asyncDefault: boolean;
      expiresSecondsDefault: number | null;
      /** @description The secret's last four characters. */
      secretHint: string;
      /**
       * Format: date-time
       * @description Until then a replaced secret still works.
       */
      oldSecretExpiresAt: string | null;
      /** Format: date-time */
      createdAt: string;
    };
    ApiKeyChangesInput: {
      /**
       * @description At first `integration`.
       * @enum {string}
       */
      role?: 'integration' | 'admin';
      /**
       * @description At first `interactive`.
       * @enum {string}
       */
      priority?: 'interactive' | 'bulk';
      /** @description Its POSTs get their 202 at once. */
      asyncDefault?: boolean;
      /** @description How long its signatures may wait to start. `null`: 900, or 86,400 for bulk. */
      expiresSecondsDefault?: number | null;
      name?: string;
    };
    ApiKeyPage: {
      data: components['schemas']['ApiKey'][];
      nextCursor: string | null;
    };
    AuditActor: {
      /** @enum {string} */
      type: 'apiKey' | 'member' | 'operator';
      id: string | null;
      name: string;
    };
    AuditActorPage: {
      data: components['schemas']['AuditActor'][];
      nextCursor: string | null;
    };
    AuditEvent: {
      id: string;
      /** @description `null` for the organization as a whole. */
      workspaceId: string | null;
      /** @description Its name at the time. */
      workspaceName: string | null;
      actor: components['schemas']['AuditActor'];
      action: string;
      targetId: string;
      /** @description The new values, without secrets. */
      changes: {
        [key: string]: unknown;
      };
      /** @description An English sentence for people. Its wording may change. */
      description: string;
      /** Format: date-time */
      createdAt: string;
    };
    AuditEventPage: {
      data: components['schemas']['AuditEvent'][];
      nextCursor: string | null;
    };
    AuditHead: {
      organizationId: string;
      /** @description How many lines of the export it covers. */
      count: number;
      /** @description The hash of the last of them. */
      hash: string;
      /** Format: date-time */
      signedAt: string;
      /** @enum {string} */
      algorithm: 'Ed25519';
      /** @description PEM. */
      publicKey: string;
      /** @description The hex SHA-256 of the public key's DER. */
      fingerprint: string;
      /** @description Base64. It signs five lines, each with a line feed: `quillgate audit head`, `organizationId`, `count`, `hash` and `signedAt`. */
      signature: string;
    };
    AuditKey: {
      /** @enum {string} */
      algorithm: 'Ed25519';
      /** @description PEM. */
      publicKey: string;
      /** @description The hex SHA-256 of the public key's DER. */
      fingerprint: string;
    };
    Batch: {
      id: string;
      /**
       * @description `DONE` once every member has ended.
       * @enum {string}
       */
      status: 'WAIT_SIGN' | 'DONE';
      /** @description Its members: one for each document, reused or not. */
      total: number;
      done: number;
      /** @description Every member that ended unsigned, also the cancelled and expired. */
      failed: number;
      cancelled: number;
      expired: number;
      /** @description The members whose reference already had a signature. */
      reused: number;
      /** @description One for each document, in the order sent. */
      signatureIds: string[];
      /** Format: date-time */
      createdAt: string;
      /** Format: date-time */
      completedAt: string | null;
    };
    BatchDocument: {
      name?: string;
      /** @description Your own id for it. A repeat gives the existing signature, unless that failed. */
      reference?: string;
      /**
       * Format: byte
       * @description The file. Give exactly one of content, id and hash.
       */
      content?: Bytes;
      /** @description An uploaded document. */
      id?: string;
      /** @description The file's digest, in base64 or hex. For a detached signature, or `raw`. */
      hash?: string;
      /**
       * @description Of `hash`. Default: `digestAlgorithm`, else SHA-256.
       * @enum {string}
       */
      hashAlgorithm?: 'SHA-256' | 'SHA-384' | 'SHA-512';
      /** @description Replaces the batch's, for this document. */
      metadata?: {
        [key: string]: string;
      };
      /** @description Replaces the batch's, for this document. */
      appearance?: components['schemas']['SignatureAppearance'];
    };
    BatchPage: {
      data: components['schemas']['Batch'][];
      nextCursor: string | null;
    };
    BatchRetry: {
      /** @description Required if the first request had one. */
      documentPassword?: string;
      /** @description Default: as long as the first time. */
      expiresInSeconds?: number;
    };
    BrandingInput: {
      /** @description Who the mail is from. Default: the organization's name. */
      name?: string | null;
      /**
       * Format: byte
       * @description A PNG or JPEG. It is scaled down when it is saved.
       */
      logo?: Bytes | null;
      /** @description Of buttons and lines, as `#rrggbb`. */
      color?: string | null;
      /** @description The address for recipients' replies. */
      replyTo?: string | null;
      /** @description What a recipient agrees to. Default: a text in the recipient's language. */
      consentText?: string | null;
    };
    Callback: {
      /** @description HTTPS, at a public address. */
      url: string;
    };
    Cancellation: {
      /** @description Kept in the events and the evidence. */
      reason?: string;
    };
    ChainCertificate: {
      subject: string;
      issuer: string;
      serialNumber: string;
      /** Format: date-time */
      notBefore: string;
      /** Format: date-time */
      notAfter: string;
      sha256: string;
      /** @description The workspace trusts this very certificate. */
      trustAnchor: boolean;
      /** @description Null for the trust anchor, or if the chain had failed already. */
      revocation: {
        /** @enum {string} */
        status: 'good' | 'revoked' | 'unknown' | 'not-required';
        /** @enum {string|null} */
        source: 'ocsp' | 'crl' | null;
        /** @description The answer was in the file, and not fetched. */
        embedded: boolean;
        /** Format: date-time */
        thisUpdate: string | null;
        /** Format: date-time */
        nextUpdate: string | null;
        /** Format: date-time */
        revokedAt: string | null;
      } | null;
    };
    ContainedDocument: {
      /** @description Its path in the container. Required, unless it is an upload's. */
      name?: string;
      /**
       * Format: byte
       * @description The file. Give either content or id.
       */
      content?: Bytes;
      /** @description An uploaded document. */
      id?: string;
    };
    Credential: {
      id: string;
      /** @enum {string} */
      kind:
        | 'pkcs12'
        | 'pem'
        | 'sandbox'
        | 'csc'
        | 'pkcs11'
        | 'generated'
        | 'vault'
        | 'aws'
        | 'azure'
        | 'gcp';
      signer: string;
      subject: string;
      /**
       * @description `null` until a generated key has its certificate.
       * @enum {string|null}
       */
      keyType: 'rsa' | 'ec' | null;
      /**
       * Format: date-time
       * @description `null` until a generated key has its certificate.
       */
      notAfter: string | null;
      /**
       * @description Only an `active` credential signs.
       * @enum {string}
       */
      status: 'active' | 'certificate-pending' | 'revoked' | 'expired' | 'wrong-pin' | 'otp-locked';
      /**
       * Format: date-time
       * @description When its certificate, or an issuer's, was revoked.
       */
      revokedAt: string | null;
      requiresOtp: boolean;
      /** @description PEM, the signer's own first. */
      certificates: string[];
      /** @description For a generated key: its certificate request, as PEM. */
      csr: string | null;
      /** @description The service that issued its certificate, on any of the operator's trusted lists. */
      trustService: {
        /** @description The name of the list in `trustedLists`. */
        list: string;
        territory: string;
        provider: string;
        name: string;
        /** @description At the time that counts, such as `granted` or `withdrawn`. */
        status: string;
      } | null;
      /**
       * @description What a signature that it makes now is, by those lists. `null` if its certificate is not qualified.
       * @enum {string|null}
       */
      qualification: 'QESig' | 'QESeal' | 'AdESig-QC' | 'AdESeal-QC' | 'QTSA' | null;
      /** Format: date-time */
      createdAt: string;
    };
    CredentialPage: {
      data: components['schemas']['Credential'][];
      nextCursor: string | null;
    };
    CscCredential: {
      /** @enum {string} */
      kind: 'csc';
      /** @description A CSC signer that the operator has set up. */
      signer: string;
      /** @description The provider's `credentialID`. */
      remoteId: string;
      /** @description A bearer token that does not expire. Or give the OAuth client. */
      accessToken?: string;
      clientId?: string;
      clientSecret?: string;
      /** @description With `clientId`. Its successors are stored too. */
      refreshToken?: string;
      /** @description The chain, in any order: PEM text, or base64 of a DER or .p7b file, or a list of these. For a provider that demands a TLS client certificate. */
      clientCertificate?: string | Bytes | (string | Bytes)[];
      /** @description PEM text, or base64 of a DER file. */
      clientKey?: string | Bytes;
      pin?: string;
    };
    Document: {
      id: string;
      name: string | null;
      size: number;
      sha256: string;
      /** Format: date-time */
      createdAt: string;
    };
    DocumentFields: {
      pages: {
        width: number;
        height: number;
      }[];
      fields: {
        fieldName: string;
        /** @enum {string} */
        type: 'signature' | 'initials' | 'text' | 'date' | 'checkbox' | 'choice';
        label?: string;
        required: boolean;
        value?: string | boolean;
        options?: string[];
        maxLength?: number;
        multiline?: boolean;
        /** @description Each character has a cell of its own. */
        comb?: boolean;
        page: number;
        /** @description Points from the left of the page as it is displayed. */
        x: number;
        /** @description Points from its top. */
        y: number;
        width: number;
        height: number;
      }[];
      isSigned: boolean;
    };
    DocumentPage: {
      data: components['schemas']['Document'][];
      nextCursor: string | null;
    };
    DocumentToExtend: {
      name?: string;
      /**
       * Format: byte
       * @description The file. Give exactly one of content and id.
       */
      content?: Bytes;
      /** @description An uploaded document. */
      id?: string;
      /** @description Your own id for it. A repeat gives the existing signature, unless that failed. */
      reference?: string;
    };
    DocumentToSend: {
      name?: string;
      /**
       * Format: byte
       * @description The PDF. Give either content or id.
       */
      content?: Bytes;
      /** @description An uploaded document. */
      id?: string;
    };
    DocumentToSign: {
      name?: string;
      /** @description Your own id for it. A repeat gives the existing signature, unless that failed. */
      reference?: string;
      /**
       * Format: byte
       * @description The file. Give exactly one of content, id and hash.
       */
      content?: Bytes;
      /** @description An uploaded document. */
      id?: string;
      /** @description The file's digest, in base64 or hex. For a detached signature, or `raw`. */
      hash?: string;
      /**
       * @description Of `hash`. Default: `digestAlgorithm`, else SHA-256.
       * @enum {string}
       */
      hashAlgorithm?: 'SHA-256' | 'SHA-384' | 'SHA-512';
    };
    DocumentToVerify: {
      name?: string;
      /**
       * Format: byte
       * @description The file. Give exactly one of content and id.
       */
      content?: Bytes;
      /** @description An uploaded document. */
      id?: string;
    };
    EmptySignatureField: {
      /** @description From 1, the default, or backwards from -1, the last. */
      page?: number;
      /**
       * @description `x` and `y` lead from this corner of the page to the box's same corner. Default: `top-left`.
       * @enum {string}
       */
      corner?: 'top-left' | 'top-right' | 'bottom-left' | 'bottom-right';
      /** @description In place of `page` and `corner`: `x` and `y` lead from the top left of this text. */
      anchor?: components['schemas']['TextAnchor'];
      /** @description Points across the page as it is displayed. Negative only with `anchor`. */
      x?: number;
      /** @description Points down the page, or up from a bottom `corner`. Negative only with `anchor`. */
      y?: number;
      /** @description In points. */
      width?: number;
      /** @description In points. */
      height?: number;
      /** @description The name that a later signer gives as `fieldName`. */
      fieldName: string;
    };
    ErrorReport: {
      code: number;
      /** @enum {string} */
      name:
        | 'INTERNAL'
        | 'INVALID_REQUEST'
        | 'UNAUTHENTICATED'
        | 'FORBIDDEN'
        | 'NOT_FOUND'
        | 'DOCUMENT_REJECTED'
        | 'CREDENTIAL_REJECTED'
        | 'TOO_LARGE'
        | 'IDEMPOTENCY_CONFLICT'
        | 'RATE_LIMITED'
        | 'UNAVAILABLE'
        | 'OUTCOME_UNKNOWN'
        | 'CANCELLED'
        | 'WRONG_STATE'
        | 'QUOTA_EXCEEDED';
      message: string;
      details: {
        [key: string]: unknown;
      };
    };
    GeneratedCredential: {
      /** @enum {string} */
      kind: 'generated';
      /**
       * @description Default: `rsa-3072`. `rsa` has 2048 bits, and `ec` is P-256.
       * @enum {string}
       */
      keyType?: 'rsa' | 'rsa-3072' | 'rsa-4096' | 'ec' | 'ec-p384';
      /** @description Whom the certificate is to name, like `CN=Example Seal, O=Example Ltd, C=DE`. */
      subject: string;
    };
    IssuedApiKey: {
      id: string;
      workspaceId: string;
      name: string;
      /** @enum {string} */
      role: 'integration' | 'admin';
      /** @enum {string} */
      priority: 'interactive' | 'bulk';
      asyncDefault: boolean;
      expiresSecondsDefault: number | null;
      /** @description The secret's last four characters. */
      secretHint: string;
      /**
       * Format: date-time
       * @description Until then a replaced secret still works.
       */
      oldSecretExpiresAt: string | null;
      /** Format: date-time */
      createdAt: string;
      /** @description Shown once. */
      secret: string;
    };
    IssuedCertificates: {
      /** @enum {string} */
      kind: 'generated';
      /** @description The chain, in any order: PEM text, or base64 of a DER or .p7b file, or a list of these. They must be for the credential's generated key. */
      certificates: string | Bytes | (string | Bytes)[];
      /**
       * @description Ignored: the key stays as it was made.
       * @enum {string}
       */
      keyType?: 'rsa' | 'rsa-3072' | 'rsa-4096' | 'ec' | 'ec-p384';
      /** @description Ignored: the key stays as it was made. */
      subject?: string;
    };
    Me: {
      organization: {
        id: string;
        name: string;
        /** @enum {string} */
        tier: 'free' | 'starter' | 'team' | 'platform';
      };
      workspace: {
        id: string;
        name: string;
      };
      apiKey: {
        id: string;
        name: string;
        /** @enum {string} */
        role: 'integration' | 'admin';
        /** @enum {string} */
        priority: 'interactive' | 'bulk';
        asyncDefault: boolean;
        expiresSecondsDefault: number | null;
      };
      limits: {
        [key: string]: number;
      };
      /** @description What counts against the limit `storage-bytes` now. */
      storageBytes: number;
      /** @description What counts against the limit `signatures-month` now. */
      signaturesThisMonth: number;
    };
    NewApiKeyInput: {
      /**
       * @description At first `integration`.
       * @enum {string}
       */
      role?: 'integration' | 'admin';
      /**
       * @description At first `interactive`.
       * @enum {string}
       */
      priority?: 'interactive' | 'bulk';
      /** @description Its POSTs get their 202 at once. */
      asyncDefault?: boolean;
      /** @description How long its signatures may wait to start. `null`: 900, or 86,400 for bulk. */
      expiresSecondsDefault?: number | null;
      name: string;
      /** @description Default: the caller's, or for the operator the organization's oldest. */
      workspaceId?: string;
    };
    NewBatch: {
      /**
       * @description Default: `pades`, or `cades` for a hash.
       * @enum {string}
       */
      format?: 'pades' | 'cades' | 'xades' | 'jades' | 'asice' | 'asics' | 'raw';
      /**
       * @description For `xades`, `cades` and `jades`. Default: `enveloped` for `xades`, `enveloping` for `jades`, and `detached` for `cades` or a hash.
       * @enum {string}
       */
      packaging?: 'enveloped' | 'enveloping' | 'detached';
      /**
       * @description For `xades`: signs as this kind of invoice demands.
       * @enum {string}
       */
      profile?: 'facturae' | 'fatturapa' | 'ubl';
      /**
       * @description For `asice` and `asics`. Default: that of the container's signatures, else `xades`.
       * @enum {string}
       */
      signatureFormat?: 'xades' | 'cades';
      /**
       * @description For `jades`. Default: `json`. `compact` is for level B only.
       * @enum {string}
       */
      serialization?: 'json' | 'compact';
      /**
       * @description Default: `B`. Never lowered.
       * @enum {string}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA';
      /** @description Default: the workspace's default credential. */
      credentialId?: string;
      /**
       * @description Default: SHA-256, unless the hash, the key or the PDF's field needs another.
       * @enum {string}
       */
      digestAlgorithm?: 'SHA-256' | 'SHA-384' | 'SHA-512';
      /**
       * @description For RSA keys. Default: `pkcs1`, unless the key can do only `pss`.
       * @enum {string}
       */
      signatureScheme?: 'pkcs1' | 'pss';
      /** @description The signature policy. In a PDF, it rules out `reason`. */
      policy?: components['schemas']['SignaturePolicy'];
      /**
       * @description What the signer commits to. In a PDF, it rules out `reason`.
       * @enum {string}
       */
      commitment?:
        | 'proofOfOrigin'
        | 'proofOfReceipt'
        | 'proofOfDelivery'
        | 'proofOfSender'
        | 'proofOfApproval'
        | 'proofOfCreation';
      /** @description The role that the signer claims, such as "Director". */
      signerRole?: string;
      /** @description Written into a PDF signature. */
      reason?: string;
      /** @description Written into a PDF signature. */
      location?: string;
      /** @description Written into a PDF signature. */
      contactInfo?: string;
      /** @description The PDF's empty field to fill, or one to create. */
      fieldName?: string;
      /** @description Without it, a new field is invisible. A field that exists keeps its position. */
      appearance?: components['schemas']['SignatureAppearance'];
      /** @description Signature fields to add for later signers. Each needs x, y, width and height. */
      emptyFields?: components['schemas']['EmptySignatureField'][];
      /**
       * @description Certifies a PDF that is not yet signed, and says what may still be changed.
       * @enum {string}
       */
      certify?: 'no-changes' | 'form-filling' | 'annotations';
      /** @description How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
      expiresInSeconds?: number;
      /**
       * @description Only lowers the key's priority.
       * @enum {string}
       */
      priority?: 'interactive' | 'bulk';
      /** @description Up to 20 pairs of text, echoed back. */
      metadata?: {
        [key: string]: string;
      };
      /** @description Gets the request's final event, signed with the workspace's `callbackSecret`. */
      callback?: components['schemas']['Callback'];
      /** @description Supplies the options left out. Default: the workspace's own. */
      templateId?: string;
      /** @description An encrypted PDF's user or owner password. Wiped when the signature ends. */
      documentPassword?: string;
      /** @description At most the `batch-size` limit. */
      documents: components['schemas']['BatchDocument'][];
    };
    NewDocument: {
      name?: string;
      /**
       * Format: byte
       * @description The file.
       */
      content: Bytes;
    };
    NewRecipient: {
      /**
       * @description Default: `signer`. A `cc` only gets the finished files.
       * @enum {string}
       */
      role?: 'signer' | 'approver' | 'cc';
      /** @description Default: 1. Those with the same order act side by side. */
      order?: number;
      /**
       * @description Default: `link`.
       * @enum {string}
       */
      verification?: 'link' | 'email-code';
      /**
       * @description Default: `email`. With `none`, pass the link on yourself.
       * @enum {string}
       */
      delivery?: 'email' | 'none';
      /**
       * @description Of the mails and the page.
       * @enum {string}
       */
      language?: 'en' | 'de' | 'fr' | 'es' | 'it';
      /** @description For a signer. One with no signature field signs invisibly. */
      fields?: components['schemas']['NewRecipientField'][];
      name: string;
      /**
       * Format: email
       * @description Required, unless `delivery` is `none`.
       */
      email?: string;
      /** @description The template's role that this person takes, with its fields and options. */
      roleName?: string;
      /** @description Preset values for that role's fields, by `label` or `fieldName`. */
      values?: {
        [key: string]: string | boolean;
      };
    };
    NewRecipientField: {
      /** @description From 1, the default, or backwards from -1, the last. */
      page?: number;
      /**
       * @description `x` and `y` lead from this corner of the page to the box's same corner. Default: `top-left`.
       * @enum {string}
       */
      corner?: 'top-left' | 'top-right' | 'bottom-left' | 'bottom-right';
      /** @description In place of `page` and `corner`: `x` and `y` lead from the top left of this text. */
      anchor?: components['schemas']['TextAnchor'];
      /** @description Points across the page as it is displayed. Negative only with `anchor`. */
      x?: number;
      /** @description Points down the page, or up from a bottom `corner`. Negative only with `anchor`. */
      y?: number;
      /** @description In points. */
      width?: number;
      /** @description In points. */
      height?: number;
      /** @enum {string} */
      type: 'signature' | 'initials' | 'text' | 'date' | 'checkbox' | 'choice';
      /** @description An index in `documents`. Default: 0. */
      document?: number;
      /** @description A field that the PDF has, in place of a position. */
      fieldName?: string;
      label?: string;
      /** @description Default: true, but for a checkbox. */
      required?: boolean;
      /** @description For a choice. */
      options?: string[];
      /** @description What it holds until the person changes it. A date is `YYYY-MM-DD`. */
      value?: string | boolean;
    };
    NewSignature: {
      /**
       * @description Default: `pades`, or `cades` for a hash.
       * @enum {string}
       */
      format?: 'pades' | 'cades' | 'xades' | 'jades' | 'asice' | 'asics' | 'raw';
      /**
       * @description For `xades`, `cades` and `jades`. Default: `enveloped` for `xades`, `enveloping` for `jades`, and `detached` for `cades` or a hash.
       * @enum {string}
       */
      packaging?: 'enveloped' | 'enveloping' | 'detached';
      /**
       * @description For `xades`: signs as this kind of invoice demands.
       * @enum {string}
       */
      profile?: 'facturae' | 'fatturapa' | 'ubl';
      /**
       * @description For `asice` and `asics`. Default: that of the container's signatures, else `xades`.
       * @enum {string}
       */
      signatureFormat?: 'xades' | 'cades';
      /**
       * @description For `jades`. Default: `json`. `compact` is for level B only.
       * @enum {string}
       */
      serialization?: 'json' | 'compact';
      /**
       * @description Default: `B`. Never lowered.
       * @enum {string}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA';
      /** @description Default: the workspace's default credential. */
      credentialId?: string;
      /**
       * @description Default: SHA-256, unless the hash, the key or the PDF's field needs another.
       * @enum {string}
       */
      digestAlgorithm?: 'SHA-256' | 'SHA-384' | 'SHA-512';
      /**
       * @description For RSA keys. Default: `pkcs1`, unless the key can do only `pss`.
       * @enum {string}
       */
      signatureScheme?: 'pkcs1' | 'pss';
      /** @description The signature policy. In a PDF, it rules out `reason`. */
      policy?: components['schemas']['SignaturePolicy'];
      /**
       * @description What the signer commits to. In a PDF, it rules out `reason`.
       * @enum {string}
       */
      commitment?:
        | 'proofOfOrigin'
        | 'proofOfReceipt'
        | 'proofOfDelivery'
        | 'proofOfSender'
        | 'proofOfApproval'
        | 'proofOfCreation';
      /** @description The role that the signer claims, such as "Director". */
      signerRole?: string;
      /** @description Written into a PDF signature. */
      reason?: string;
      /** @description Written into a PDF signature. */
      location?: string;
      /** @description Written into a PDF signature. */
      contactInfo?: string;
      /** @description The PDF's empty field to fill, or one to create. */
      fieldName?: string;
      /** @description Without it, a new field is invisible. A field that exists keeps its position. */
      appearance?: components['schemas']['SignatureAppearance'];
      /** @description Signature fields to add for later signers. Each needs x, y, width and height. */
      emptyFields?: components['schemas']['EmptySignatureField'][];
      /**
       * @description Certifies a PDF that is not yet signed, and says what may still be changed.
       * @enum {string}
       */
      certify?: 'no-changes' | 'form-filling' | 'annotations';
      /** @description How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
      expiresInSeconds?: number;
      /**
       * @description Only lowers the key's priority.
       * @enum {string}
       */
      priority?: 'interactive' | 'bulk';
      /** @description Up to 20 pairs of text, echoed back. */
      metadata?: {
        [key: string]: string;
      };
      /** @description Gets the request's final event, signed with the workspace's `callbackSecret`. */
      callback?: components['schemas']['Callback'];
      /** @description Supplies the options left out. Default: the workspace's own. */
      templateId?: string;
      /** @description An encrypted PDF's user or owner password. Wiped when the signature ends. */
      documentPassword?: string;
      /** @description Give either this or `documents`. */
      document?: components['schemas']['DocumentToSign'];
      /** @description For `asice`: the files that are signed together, in one container. */
      documents?: components['schemas']['ContainedDocument'][];
      /** @description With `documents`, in place of `document.reference`. */
      reference?: string;
      /** @description One-time code, for a credential that demands one. */
      certificateOtp?: string;
    };
    NewSignatureExtension: {
      /** @description A signed file; or any file, with `signature`. */
      document: components['schemas']['DocumentToExtend'];
      /**
       * @description What every signature in it must reach. `LTA` always adds an archive timestamp.
       * @enum {string}
       */
      level: 'T' | 'LT' | 'LTA';
      /**
       * Format: byte
       * @description A detached signature over the document.
       */
      signature?: Bytes;
      /** @description An encrypted PDF's user or owner password. Wiped when the extension ends. */
      documentPassword?: string;
      /** @description How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
      expiresInSeconds?: number;
      /**
       * @description Only lowers the key's priority.
       * @enum {string}
       */
      priority?: 'interactive' | 'bulk';
      /** @description Up to 20 pairs of text, echoed back. */
      metadata?: {
        [key: string]: string;
      };
      /** @description Gets the request's final event, signed with the workspace's `callbackSecret`. */
      callback?: components['schemas']['Callback'];
    };
    NewSigningRequest: {
      /** @description Recipients see it. Default: the first document's name. */
      name?: string;
      /** @description Shown in the mail and on the page. */
      message?: string;
      /** @description Counted from when it is sent. Default: 168. */
      expiresInHours?: number;
      /** @description Default: 72. `null`: never. */
      remindEveryHours?: number | null;
      /**
       * @description Of each signature. Default: `B`. Never lowered.
       * @enum {string}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA';
      /** @description Where a recipient goes afterwards. */
      redirectUrl?: string;
      /** @description The PDFs. A new request needs them, unless it has a `templateId`. */
      documents?: components['schemas']['DocumentToSend'][];
      /** @description Default: the workspace's default credential. */
      credentialId?: string;
      /** @description Up to 20 pairs of text, echoed back. */
      metadata?: {
        [key: string]: string;
      };
      /** @description Gets the request's final event, signed with the workspace's `callbackSecret`. */
      callback?: components['schemas']['Callback'];
      recipients: components['schemas']['NewRecipient'][];
      /** @description Sends nothing until `POST …/{id}/send`. */
      draft?: boolean;
      /** @description Your own id for it. A repeat gives the existing request, if that is open or completed. */
      reference?: string;
      /** @description Supplies documents, fields and options. */
      templateId?: string;
    };
    NewSigningRequestTemplate: {
      /** @description Recipients see it. Default: the first document's name. */
      name?: string;
      /** @description Shown in the mail and on the page. */
      message?: string;
      /** @description Counted from when it is sent. Default: 168. */
      expiresInHours?: number;
      /** @description Default: 72. `null`: never. */
      remindEveryHours?: number | null;
      /**
       * @description Of each signature. Default: `B`. Never lowered.
       * @enum {string}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA';
      /** @description Where a recipient goes afterwards. */
      redirectUrl?: string;
      /** @description The PDFs. An update that leaves them out keeps them. */
      documents?: components['schemas']['NewTemplateDocument'][];
      /** @description The parts that people take. Each name is used once. */
      roles?: components['schemas']['NewTemplateRole'][];
      /** @description A request that supplies whatever is left out. Its people are never copied, and its preset values only from a draft. */
      signingRequestId?: string;
      /** @description One for each of that request's recipients. Default: Signer 1, and so on. */
      roleNames?: string[];
    };
    NewTemplate: {
      /**
       * @description Default: `pades`, or `cades` for a hash.
       * @enum {string}
       */
      format?: 'pades' | 'cades' | 'xades' | 'jades' | 'asice' | 'asics' | 'raw';
      /**
       * @description For `xades`, `cades` and `jades`. Default: `enveloped` for `xades`, `enveloping` for `jades`, and `detached` for `cades` or a hash.
       * @enum {string}
       */
      packaging?: 'enveloped' | 'enveloping' | 'detached';
      /**
       * @description For `xades`: signs as this kind of invoice demands.
       * @enum {string}
       */
      profile?: 'facturae' | 'fatturapa' | 'ubl';
      /**
       * @description For `asice` and `asics`. Default: that of the container's signatures, else `xades`.
       * @enum {string}
       */
      signatureFormat?: 'xades' | 'cades';
      /**
       * @description For `jades`. Default: `json`. `compact` is for level B only.
       * @enum {string}
       */
      serialization?: 'json' | 'compact';
      /**
       * @description Default: `B`. Never lowered.
       * @enum {string}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA';
      /** @description Default: the workspace's default credential. */
      credentialId?: string;
      /**
       * @description Default: SHA-256, unless the hash, the key or the PDF's field needs another.
       * @enum {string}
       */
      digestAlgorithm?: 'SHA-256' | 'SHA-384' | 'SHA-512';
      /**
       * @description For RSA keys. Default: `pkcs1`, unless the key can do only `pss`.
       * @enum {string}
       */
      signatureScheme?: 'pkcs1' | 'pss';
      /** @description The signature policy. In a PDF, it rules out `reason`. */
      policy?: components['schemas']['SignaturePolicy'];
      /**
       * @description What the signer commits to. In a PDF, it rules out `reason`.
       * @enum {string}
       */
      commitment?:
        | 'proofOfOrigin'
        | 'proofOfReceipt'
        | 'proofOfDelivery'
        | 'proofOfSender'
        | 'proofOfApproval'
        | 'proofOfCreation';
      /** @description The role that the signer claims, such as "Director". */
      signerRole?: string;
      /** @description Written into a PDF signature. */
      reason?: string;
      /** @description Written into a PDF signature. */
      location?: string;
      /** @description Written into a PDF signature. */
      contactInfo?: string;
      /** @description The PDF's empty field to fill, or one to create. */
      fieldName?: string;
      /** @description Without it, a new field is invisible. A field that exists keeps its position. */
      appearance?: components['schemas']['SignatureAppearance'];
      /** @description Signature fields to add for later signers. Each needs x, y, width and height. */
      emptyFields?: components['schemas']['EmptySignatureField'][];
      /**
       * @description Certifies a PDF that is not yet signed, and says what may still be changed.
       * @enum {string}
       */
      certify?: 'no-changes' | 'form-filling' | 'annotations';
      /** @description How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
      expiresInSeconds?: number;
      /**
       * @description Only lowers the key's priority.
       * @enum {string}
       */
      priority?: 'interactive' | 'bulk';
      /** @description Up to 20 pairs of text, echoed back. */
      metadata?: {
        [key: string]: string;
      };
      /** @description Gets the request's final event, signed with the workspace's `callbackSecret`. */
      callback?: components['schemas']['Callback'];
      name: string;
    };
    NewTemplateDocument: {
      name?: string;
      /**
       * Format: byte
       * @description The PDF. Give either content or id.
       */
      content?: Bytes;
      /** @description An uploaded document. */
      id?: string;
      /** @description In place of content or id: keeps a document of this template. */
      sha256?: string;
      /** @description Ignored, so that what GET answered can be sent back. */
      url?: string;
      /** @description Ignored, so that what GET answered can be sent back. */
      size?: number;
    };
    NewTemplateRole: {
      /**
       * @description Default: `signer`. A `cc` only gets the finished files.
       * @enum {string}
       */
      role?: 'signer' | 'approver' | 'cc';
      /** @description Default: 1. Those with the same order act side by side. */
      order?: number;
      /**
       * @description Default: `link`.
       * @enum {string}
       */
      verification?: 'link' | 'email-code';
      /**
       * @description Default: `email`. With `none`, pass the link on yourself.
       * @enum {string}
       */
      delivery?: 'email' | 'none';
      /**
       * @description Of the mails and the page.
       * @enum {string}
       */
      language?: 'en' | 'de' | 'fr' | 'es' | 'it';
      /** @description For a signer. One with no signature field signs invisibly. */
      fields?: components['schemas']['NewRecipientField'][];
      /** @description Such as "Tenant". A recipient takes the role by giving this as `roleName`. */
      name: string;
    };
    NewVerification: {
      /** @description A signed file; or any file, with `signature`. */
      document: components['schemas']['DocumentToVerify'];
      /** @description An encrypted PDF's user or owner password. It is never stored. */
      documentPassword?: string;
      /**
       * Format: byte
       * @description A detached signature over the document.
       */
      signature?: Bytes;
    };
    NewWebhook: {
      /** @description HTTPS, at a public address. */
      url: string;
      /** @description Default: all. */
      events?: (
        | 'signature.completed'
        | 'signature.failed'
        | 'signature_batch.completed'
        | 'credential.expiring'
        | 'credential.revoked'
        | 'signing_request.sent'
        | 'signing_request.viewed'
        | 'signing_request.recipient.signed'
        | 'signing_request.recipient.declined'
        | 'signing_request.reminder.sent'
        | 'signing_request.completed'
        | 'signing_request.expired'
        | 'signing_request.cancelled'
        | 'signing_request.stalled'
      )[];
      /** @description Default: `true`. */
      enabled?: boolean;
    };
    NewWorkspace: {
      id: string;
      name: string;
      /** Format: date-time */
      createdAt: string;
      apiKey: components['schemas']['IssuedApiKey'];
    };
    NewWorkspaceInput: {
      name: string;
    };
    Organization: {
      id: string;
      name: string;
      /** @enum {string} */
      tier: 'free' | 'starter' | 'team' | 'platform';
      /** @description Those in effect. The operator sets them. */
      limits: {
        [key: string]: number;
      };
      /** @description For members. An owner sets it in the dashboard. */
      requireSecondFactor: boolean;
      /** Format: date-time */
      createdAt: string;
    };
    OwnOrganizationChangesInput: {
      /** @description Read-only: accepted with its current value alone. */
      id?: string;
      /**
       * @description Read-only: accepted with its current value alone.
       * @enum {string}
       */
      tier?: 'free' | 'starter' | 'team' | 'platform';
      /** @description Read-only: accepted with its current value alone. */
      limits?: {
        [key: string]: number;
      };
      /** @description Read-only: accepted with its current value alone. */
      requireSecondFactor?: boolean;
      /**
       * Format: date-time
       * @description Read-only: accepted with its current value alone.
       */
      createdAt?: string;
      name?: string;
    };
    OwnOrganizationInput: {
      /** @description Read-only: accepted with its current value alone. */
      id?: string;
      /**
       * @description Read-only: accepted with its current value alone.
       * @enum {string}
       */
      tier?: 'free' | 'starter' | 'team' | 'platform';
      /** @description Read-only: accepted with its current value alone. */
      limits?: {
        [key: string]: number;
      };
      /** @description Read-only: accepted with its current value alone. */
      requireSecondFactor?: boolean;
      /**
       * Format: date-time
       * @description Read-only: accepted with its current value alone.
       */
      createdAt?: string;
      name: string;
    };
    PemCredential: {
      /** @enum {string} */
      kind: 'pem';
      /** @description PEM text, or base64 of a DER file. */
      privateKey: string | Bytes;
      /** @description The chain, in any order: PEM text, or base64 of a DER or .p7b file, or a list of these. */
      certificates: string | Bytes | (string | Bytes)[];
      /** @description Opens an encrypted key. It is not stored. */
      password?: string;
      /** @description Which key to take, if several may sign. */
      keyAlias?: string;
    };
    Pkcs12Credential: {
      /** @enum {string} */
      kind: 'pkcs12';
      /**
       * Format: byte
       * @description The .p12 or .pfx file.
       */
      content: Bytes;
      /** @description Opens the file. It is not stored. */
      password?: string;
      /** @description Which key to take, if several may sign. */
      keyAlias?: string;
    };
    Recipient: {
      id: string;
      name: string;
      email: string | null;
      /** @enum {string} */
      role: 'signer' | 'approver' | 'cc';
      order: number;
      /** @enum {string} */
      verification: 'link' | 'email-code';
      /** @enum {string} */
      delivery: 'email' | 'none';
      /** @enum {string|null} */
      language: 'en' | 'de' | 'fr' | 'es' | 'it' | null;
      /** @enum {string} */
      status: 'WAITING' | 'SENT' | 'VIEWED' | 'SIGNING' | 'SIGNED' | 'APPROVED' | 'DECLINED';
      /** @description Why a mail has not gone out. */
      deliveryError: string | null;
      declineReason: string | null;
      /** Format: date-time */
      sentAt: string | null;
      /** Format: date-time */
      remindedAt: string | null;
      /** Format: date-time */
      viewedAt: string | null;
      /**
       * Format: date-time
       * @description When they signed, approved or declined.
       */
      actedAt: string | null;
      fields: components['schemas']['RecipientField'][];
    };
    RecipientChanges: {
      name?: string;
      /** Format: email */
      email?: string;
      /** @enum {string} */
      language?: 'en' | 'de' | 'fr' | 'es' | 'it';
    };
    RecipientField: {
      id: string;
      /** @enum {string} */
      type: 'signature' | 'initials' | 'text' | 'date' | 'checkbox' | 'choice';
      label: string | null;
      required: boolean;
      /** @description The preset value, and then what the person entered. `null` for a drawing. */
      value: (string | null) | boolean;
      options?: string[];
      fieldName: string;
      /** @description The PDF had this field, so it was not placed. */
      isOwn: boolean;
      document: number;
      page: number;
      /** @description Points from the left of the page as it is displayed. */
      x: number;
      /** @description Points from its top. */
      y: number;
      width: number;
      height: number;
    };
    RecipientLink: {
      url: string;
    };
    Reminder: {
      /** @description Default: everyone whose turn it is. */
      recipientId?: string;
    };
    SandboxCredential: {
      /** @enum {string} */
      kind: 'sandbox';
      /**
       * @description RSA-2048 (the default) or ECDSA P-256.
       * @enum {string}
       */
      keyType?: 'rsa' | 'ec';
      /** @description It demands a one-time code for each signature. */
      otp?: boolean;
    };
    SentCode: {
      /** @description The code itself, for a sandbox credential. */
      otp: string | null;
    };
    Settings: {
      defaultCredentialId: string | null;
      defaultTemplateId: string | null;
      retentionDays: number;
      /**
       * Format: date-time
       * @description When a shortened retention starts to erase. Raising it again before then undoes it.
       */
      retentionEffectiveAt: string | null;
      signingRequestRetentionDays: number | null;
      /** Format: date-time */
      signingRequestRetentionEffectiveAt: string | null;
      branding: {
        name: string | null;
        /** @description A `data:` URL of the scaled image. */
        logo: string | null;
        color: string | null;
        replyTo: string | null;
        consentText: string | null;
      };
      embedOrigins: string[];
      /** @description PEM, one certificate each. */
      trustedRoots: string[];
      /** @description Names from `GET /v1/trusted-lists`. */
      trustedLists: string[];
      callbackSecret: string;
    };
    SettingsChangesInput: {
      /** @description Signs when a request names no credential. */
      defaultCredentialId?: string | null;
      /** @description Applies when a request names no template. */
      defaultTemplateId?: string | null;
      /** @description How long content is kept, at first 30. A shorter time erases nothing for 7 days. */
      retentionDays?: number;
      /** @description Ignored, so that what GET answered can be sent back. */
      retentionEffectiveAt?: string | null;
      /** @description How long a signing request is kept after it has ended. At first `null`: until it is deleted. A shorter time erases nothing for 7 days. */
      signingRequestRetentionDays?: number | null;
      /** @description Ignored, like `retentionEffectiveAt`. */
      signingRequestRetentionEffectiveAt?: string | null;
      /** @description Shapes the signing page and its mails. `PATCH` changes only the parts given, and `null` removes one. */
      branding?: components['schemas']['BrandingInput'] | null;
      /** @description The sites that may frame the signing page, like `https://app.example.com`. */
      embedOrigins?: string[];
      /** @description PEM texts, or base64 of DER or .p7b files. They replace the whole list. A bundle is split into its certificates. */
      trustedRoots?: string[];
      /** @description The trusted lists to trust: names from `GET /v1/trusted-lists`. */
      trustedLists?: string[];
      /** @description Signs callbacks: `whsec_` and 24 to 64 bytes in base64. */
      callbackSecret?: string;
      /** @description PEM texts to trust beside the other roots. */
      addTrustedRoots?: string[];
      /** @description PEM texts to stop trusting. The other roots stay. */
      removeTrustedRoots?: string[];
    };
    SettingsInput: {
      /** @description Signs when a request names no credential. */
      defaultCredentialId?: string | null;
      /** @description Applies when a request names no template. */
      defaultTemplateId?: string | null;
      /** @description How long content is kept, at first 30. A shorter time erases nothing for 7 days. */
      retentionDays?: number;
      /** @description Ignored, so that what GET answered can be sent back. */
      retentionEffectiveAt?: string | null;
      /** @description How long a signing request is kept after it has ended. At first `null`: until it is deleted. A shorter time erases nothing for 7 days. */
      signingRequestRetentionDays?: number | null;
      /** @description Ignored, like `retentionEffectiveAt`. */
      signingRequestRetentionEffectiveAt?: string | null;
      /** @description Shapes the signing page and its mails. `PATCH` changes only the parts given, and `null` removes one. */
      branding?: components['schemas']['BrandingInput'] | null;
      /** @description The sites that may frame the signing page, like `https://app.example.com`. */
      embedOrigins?: string[];
      /** @description PEM texts, or base64 of DER or .p7b files. They replace the whole list. A bundle is split into its certificates. */
      trustedRoots?: string[];
      /** @description The trusted lists to trust: names from `GET /v1/trusted-lists`. */
      trustedLists?: string[];
      /** @description Signs callbacks: `whsec_` and 24 to 64 bytes in base64. */
      callbackSecret?: string;
    };
    Signature: {
      id: string;
      /**
       * @description An extension raises the signatures that its document has, and adds none.
       * @enum {string}
       */
      kind: 'signature' | 'extension';
      /** @enum {string} */
      status: 'WAIT_SIGN' | 'DONE' | 'ERROR';
      /** @enum {string} */
      format: 'pades' | 'cades' | 'xades' | 'jades' | 'asice' | 'asics' | 'raw';
      /** @enum {string} */
      level: 'B' | 'T' | 'LT' | 'LTA';
      /** @enum {string} */
      priority: 'interactive' | 'bulk';
      /** @description Empty for an extension. */
      credentialId: string;
      /** @description The one that signed, whatever the credential holds later. Set with `DONE`, except for an extension. */
      certificate: {
        subject: string;
        /** Format: date-time */
        notAfter: string;
        sha256: string;
      } | null;
      apiKeyId: string;
      batchId: string | null;
      metadata: {
        [key: string]: string;
      };
      document: {
        name: string | null;
        reference: string | null;
        size: number | null;
        /** @description `null` if only a SHA-384 or SHA-512 hash was sent. */
        sha256: string | null;
        /** @description That hash, in hex. */
        hash?: string;
        /** @enum {string} */
        hashAlgorithm?: 'SHA-256' | 'SHA-384' | 'SHA-512';
      };
      /** Format: date-time */
      createdAt: string;
      /**
       * Format: date-time
       * @description When it was first given a slot.
       */
      startedAt: string | null;
      /** Format: date-time */
      completedAt: string | null;
      /** Format: date-time */
      expiresAt: string;
      estimatedWaitSeconds: number | null;
      result: {
        url: string;
        contentType: string;
        size: number;
        sha256: string;
        /** @description Base64. */
        content?: string;
      } | null;
      error: components['schemas']['ErrorReport'] | null;
      /**
       * Format: date-time
       * @description Present once its content is erased.
       */
      erasedAt?: string;
      /** @description Why its timestamp or validation data is still missing. Only from its own GET. */
      lastFailure?: string;
      /** @description Present once it was retried: the new signature. */
      retryId?: string;
    };
    SignatureAppearance: {
      /** @description From 1, the default, or backwards from -1, the last. */
      page?: number;
      /**
       * @description `x` and `y` lead from this corner of the page to the box's same corner. Default: `top-left`.
       * @enum {string}
       */
      corner?: 'top-left' | 'top-right' | 'bottom-left' | 'bottom-right';
      /** @description In place of `page` and `corner`: `x` and `y` lead from the top left of this text. */
      anchor?: components['schemas']['TextAnchor'];
      /** @description Points across the page as it is displayed. Negative only with `anchor`. */
      x?: number;
      /** @description Points down the page, or up from a bottom `corner`. Negative only with `anchor`. */
      y?: number;
      /** @description In points. */
      width?: number;
      /** @description In points. */
      height?: number;
      /** @description In any major script. `{signer}`, `{date}`, `{reason}` and `{location}` are filled in. With neither text nor image: the signer's name and the time. */
      text?: string;
      /** @description For `{date}` and the default text, such as `Europe/Berlin`. Default: UTC. */
      timeZone?: string;
      /**
       * Format: byte
       * @description A PNG or JPEG of at most 20 MiB and 50 megapixels. It is scaled to the box.
       */
      image?: Bytes;
    };
    SignatureChanges: {
      /** @description Replaces all the pairs. */
      metadata?: {
        [key: string]: string;
      } | null;
    };
    SignaturePage: {
      data: components['schemas']['Signature'][];
      nextCursor: string | null;
    };
    SignaturePolicy: {
      /** @description An OID, with or without `urn:oid:`. For `xades` and `jades`, it may be any URI. */
      id: string;
      /** @description The hash of the policy's document, in base64 or hex. */
      hash: string;
      /** @enum {string} */
      hashAlgorithm: 'SHA-256' | 'SHA-384' | 'SHA-512' | 'SHA-1';
      /** @description Where it is published. Never fetched. */
      url?: string;
    };
    SignatureRetry: {
      /** @description Required if the first request had one. */
      documentPassword?: string;
      /** @description Default: as long as the first time. */
      expiresInSeconds?: number;
      /** @description A new code, for a credential that demands one. */
      certificateOtp?: string;
    };
    SigningRequest: {
      id: string;
      /** @enum {string} */
      status: 'DRAFT' | 'SENT' | 'COMPLETED' | 'DECLINED' | 'EXPIRED' | 'CANCELLED';
      /** @description Why signing fails. It goes on by itself once the cause is gone. */
      stalled: {
        reason: string;
      } | null;
      name: string;
      message: string | null;
      reference: string | null;
      metadata: {
        [key: string]: string;
      };
      templateId: string | null;
      credentialId: string;
      /** @enum {string} */
      level: 'B' | 'T' | 'LT' | 'LTA';
      redirectUrl: string | null;
      expiresInHours: number;
      remindEveryHours: number | null;
      /** @description The id of an API key or a member. */
      createdBy: string;
      /** Format: date-time */
      createdAt: string;
      /** Format: date-time */
      sentAt: string | null;
      /**
       * Format: date-time
       * @description `null` for a draft.
       */
      expiresAt: string | null;
      /** Format: date-time */
      endedAt: string | null;
      documents: {
        name: string;
        /** @description The file as it stands. */
        url: string;
        /** @description The file as it was given. */
        originalUrl: string;
        size: number;
        sha256: string;
      }[];
      /** @description Set once a sent request has ended. */
      evidence: {
        url: string;
      } | null;
      recipients: components['schemas']['Recipient'][];
      /** @description In an event about one recipient: which. */
      recipientId?: string;
    };
    SigningRequestChanges: {
      /** @description Recipients see it. Default: the first document's name. */
      name?: string;
      /** @description Shown in the mail and on the page. */
      message?: string | null;
      /** @description Counted from when it is sent. Default: 168. */
      expiresInHours?: number;
      /** @description Default: 72. `null`: never. */
      remindEveryHours?: number | null;
      /**
       * @description Of each signature. Default: `B`. Never lowered.
       * @enum {string}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA';
      /** @description Where a recipient goes afterwards. */
      redirectUrl?: string | null;
      /** @description The PDFs. A new request needs them, unless it has a `templateId`. */
      documents?: components['schemas']['DocumentToSend'][];
      /** @description Default: the workspace's default credential. */
      credentialId?: string;
      /** @description Up to 20 pairs of text, echoed back. */
      metadata?: {
        [key: string]: string;
      } | null;
      /** @description Gets the request's final event, signed with the workspace's `callbackSecret`. */
      callback?: components['schemas']['Callback'] | null;
      /** @description Replaces all of them. */
      recipients?: components['schemas']['NewRecipient'][];
    };
    SigningRequestEvent: {
      id: string;
      /** @enum {string} */
      type:
        | 'signing_request.created'
        | 'signing_request.sent'
        | 'signing_request.recipient.invited'
        | 'signing_request.recipient.link_issued'
        | 'signing_request.recipient.corrected'
        | 'signing_request.viewed'
        | 'signing_request.code.sent'
        | 'signing_request.code.confirmed'
        | 'signing_request.recipient.completed'
        | 'signing_request.recipient.signed'
        | 'signing_request.recipient.declined'
        | 'signing_request.reminder.sent'
        | 'signing_request.stalled'
        | 'signing_request.resumed'
        | 'signing_request.completed'
        | 'signing_request.expired'
        | 'signing_request.cancelled';
      recipientId: string | null;
      details: {
        ipAddress?: string | null;
        userAgent?: string | null;
        reason?: string;
        /** @description The key's name or the member's address. */
        by?: string;
        /** @description The recipient before a correction. */
        previous?: {
          name: string;
          email: string | null;
        };
      };
      /** Format: date-time */
      createdAt: string;
    };
    SigningRequestEventPage: {
      data: components['schemas']['SigningRequestEvent'][];
      nextCursor: string | null;
    };
    SigningRequestPage: {
      data: components['schemas']['SigningRequest'][];
      nextCursor: string | null;
    };
    SigningRequestTemplate: {
      id: string;
      name: string;
      message: string | null;
      expiresInHours: number;
      remindEveryHours: number | null;
      /** @enum {string} */
      level: 'B' | 'T' | 'LT' | 'LTA';
      redirectUrl: string | null;
      documents: {
        name: string;
        url: string;
        size: number;
        sha256: string;
      }[];
      /** @description As they were given. */
      roles: {
        /** @enum {string} */
        role?: 'signer' | 'approver' | 'cc';
        order?: number;
        /** @enum {string} */
        verification?: 'link' | 'email-code';
        /** @enum {string} */
        delivery?: 'email' | 'none';
        /** @enum {string} */
        language?: 'en' | 'de' | 'fr' | 'es' | 'it';
        fields?: {
          document?: number;
          fieldName?: string;
          label?: string;
          required?: boolean;
          options?: string[];
          value?: string | boolean;
          page?: number;
          /** @enum {string} */
          corner?: 'top-left' | 'top-right' | 'bottom-left' | 'bottom-right';
          anchor?: {
            text: string;
            occurrence?: number;
          };
          x?: number;
          y?: number;
          width?: number;
          height?: number;
          /** @enum {string} */
          type: 'signature' | 'initials' | 'text' | 'date' | 'checkbox' | 'choice';
        }[];
        name: string;
      }[];
      /** Format: date-time */
      createdAt: string;
      /** Format: date-time */
      updatedAt: string;
    };
    SigningRequestTemplateChanges: {
      /** @description Recipients see it. Default: the first document's name. */
      name?: string;
      /** @description Shown in the mail and on the page. */
      message?: string | null;
      /** @description Counted from when it is sent. Default: 168. */
      expiresInHours?: number;
      /** @description Default: 72. `null`: never. */
      remindEveryHours?: number | null;
      /**
       * @description Of each signature. Default: `B`. Never lowered.
       * @enum {string}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA';
      /** @description Where a recipient goes afterwards. */
      redirectUrl?: string | null;
      /** @description The PDFs. An update that leaves them out keeps them. */
      documents?: components['schemas']['NewTemplateDocument'][];
      /** @description The parts that people take. Each name is used once. */
      roles?: components['schemas']['NewTemplateRole'][];
    };
    SigningRequestTemplatePage: {
      data: components['schemas']['SigningRequestTemplate'][];
      nextCursor: string | null;
    };
    Sso: {
      issuer: string;
      clientId: string;
      domains: string[];
      /** @enum {string} */
      defaultRole: 'member' | 'admin';
      required: boolean;
      /** @description Until an owner approves the provider, it signs in no owner without their password. */
      approved: boolean;
      /** @description Register it with the provider. */
      redirectUri: string;
      /** @description Where your people sign in. */
      signInUrl: string;
    };
    SsoInput: {
      /** @description The provider's issuer URL, exactly as the provider gives it. */
      issuer: string;
      clientId: string;
      /** @description Required at first, and with a new `issuer`. Left out, it stays as it is. */
      clientSecret?: string;
      /** @description Only verified addresses in these domains sign in. Subdomains do not count. */
      domains: string[];
      /**
       * @description The role of someone who joins without an invitation. Default: `member`.
       * @enum {string}
       */
      defaultRole?: 'member' | 'admin';
      /** @description Ends password sign-in. Default: `false`. */
      required?: boolean;
      /** @description Read-only: accepted with its current value alone. */
      approved?: boolean;
      /** @description Read-only: accepted with its current value alone. */
      redirectUri?: string;
      /** @description Read-only: accepted with its current value alone. */
      signInUrl?: string;
    };
    /** @description With the options that it sets, as in NewTemplate. */
    Template: {
      id: string;
      name: string;
      /** Format: date-time */
      createdAt: string;
    } & {
      [key: string]: unknown;
    };
    TemplateChanges: {
      /**
       * @description Default: `pades`, or `cades` for a hash.
       * @enum {string|null}
       */
      format?: 'pades' | 'cades' | 'xades' | 'jades' | 'asice' | 'asics' | 'raw' | null;
      /**
       * @description For `xades`, `cades` and `jades`. Default: `enveloped` for `xades`, `enveloping` for `jades`, and `detached` for `cades` or a hash.
       * @enum {string|null}
       */
      packaging?: 'enveloped' | 'enveloping' | 'detached' | null;
      /**
       * @description For `xades`: signs as this kind of invoice demands.
       * @enum {string|null}
       */
      profile?: 'facturae' | 'fatturapa' | 'ubl' | null;
      /**
       * @description For `asice` and `asics`. Default: that of the container's signatures, else `xades`.
       * @enum {string|null}
       */
      signatureFormat?: 'xades' | 'cades' | null;
      /**
       * @description For `jades`. Default: `json`. `compact` is for level B only.
       * @enum {string|null}
       */
      serialization?: 'json' | 'compact' | null;
      /**
       * @description Default: `B`. Never lowered.
       * @enum {string|null}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA' | null;
      /** @description Default: the workspace's default credential. */
      credentialId?: string | null;
      /**
       * @description Default: SHA-256, unless the hash, the key or the PDF's field needs another.
       * @enum {string|null}
       */
      digestAlgorithm?: 'SHA-256' | 'SHA-384' | 'SHA-512' | null;
      /**
       * @description For RSA keys. Default: `pkcs1`, unless the key can do only `pss`.
       * @enum {string|null}
       */
      signatureScheme?: 'pkcs1' | 'pss' | null;
      /** @description The signature policy. In a PDF, it rules out `reason`. */
      policy?: components['schemas']['SignaturePolicy'] | null;
      /**
       * @description What the signer commits to. In a PDF, it rules out `reason`.
       * @enum {string|null}
       */
      commitment?:
        | 'proofOfOrigin'
        | 'proofOfReceipt'
        | 'proofOfDelivery'
        | 'proofOfSender'
        | 'proofOfApproval'
        | 'proofOfCreation'
        | null;
      /** @description The role that the signer claims, such as "Director". */
      signerRole?: string | null;
      /** @description Written into a PDF signature. */
      reason?: string | null;
      /** @description Written into a PDF signature. */
      location?: string | null;
      /** @description Written into a PDF signature. */
      contactInfo?: string | null;
      /** @description The PDF's empty field to fill, or one to create. */
      fieldName?: string | null;
      /** @description Without it, a new field is invisible. A field that exists keeps its position. */
      appearance?: components['schemas']['SignatureAppearance'] | null;
      /** @description Signature fields to add for later signers. Each needs x, y, width and height. */
      emptyFields?: components['schemas']['EmptySignatureField'][] | null;
      /**
       * @description Certifies a PDF that is not yet signed, and says what may still be changed.
       * @enum {string|null}
       */
      certify?: 'no-changes' | 'form-filling' | 'annotations' | null;
      /** @description How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
      expiresInSeconds?: number | null;
      /**
       * @description Only lowers the key's priority.
       * @enum {string|null}
       */
      priority?: 'interactive' | 'bulk' | null;
      /** @description Up to 20 pairs of text, echoed back. */
      metadata?: {
        [key: string]: string;
      } | null;
      /** @description Gets the request's final event, signed with the workspace's `callbackSecret`. */
      callback?: components['schemas']['Callback'] | null;
      name?: string;
    };
    TemplatePage: {
      data: components['schemas']['Template'][];
      nextCursor: string | null;
    };
    TextAnchor: {
      /** @description Capital letters must match. Line breaks and ligatures do not matter. */
      text: string;
      /** @description From 1, the default, or backwards from -1, the last. */
      occurrence?: number;
    };
    TrustedList: {
      /** @description For the setting `trustedLists`. */
      name: string;
      /** @description The lists that are held under this name. */
      lists: {
        territory: string;
        sequence: number;
        /** Format: date-time */
        nextUpdate: string | null;
      }[];
    };
    TrustedListPage: {
      data: components['schemas']['TrustedList'][];
      nextCursor: string | null;
    };
    Usage: {
      from: string;
      to: string;
      signatures: number;
      verifications: number;
      signingRequests: number;
      days: {
        date: string;
        signatures: number;
        verifications: number;
        signingRequests: number;
      }[];
    };
    Verification: {
      id: string;
      /**
       * @description The worst entry's.
       * @enum {string}
       */
      verdict: 'VALID' | 'INVALID' | 'INDETERMINATE' | 'UNSIGNED';
      document: {
        name: string | null;
        size: number;
        sha256: string;
      };
      /** Format: date-time */
      createdAt: string;
      signatures: components['schemas']['VerifiedSignature'][];
      /** @description Only with `include=content`: the enclosed data that intact signatures cover. */
      contents?: {
        name: string | null;
        /** @description In base64. */
        content: string;
      }[];
    };
    VerificationSummary: {
      id: string;
      /**
       * @description The worst entry's.
       * @enum {string}
       */
      verdict: 'VALID' | 'INVALID' | 'INDETERMINATE' | 'UNSIGNED';
      document: {
        name: string | null;
        size: number;
        sha256: string;
      };
      /** Format: date-time */
      createdAt: string;
    };
    VerificationSummaryPage: {
      data: components['schemas']['VerificationSummary'][];
      nextCursor: string | null;
    };
    VerifiedSignature: {
      /** @enum {string} */
      format: 'pades' | 'cades' | 'xades' | 'jades' | 'asice' | 'asics';
      /** @enum {string} */
      kind: 'signature' | 'countersignature' | 'document-timestamp';
      /** @enum {string} */
      verdict: 'VALID' | 'INVALID' | 'INDETERMINATE';
      /**
       * @description By ETSI EN 319 102-1.
       * @enum {string}
       */
      indication: 'TOTAL-PASSED' | 'TOTAL-FAILED' | 'INDETERMINATE';
      /** @enum {string|null} */
      subIndication:
        | 'FORMAT_FAILURE'
        | 'HASH_FAILURE'
        | 'SIG_CRYPTO_FAILURE'
        | 'NO_SIGNING_CERTIFICATE_FOUND'
        | 'REVOKED_NO_POE'
        | 'SIGNED_DATA_NOT_FOUND'
        | 'SIG_CONSTRAINTS_FAILURE'
        | 'CRYPTO_CONSTRAINTS_FAILURE'
        | 'NO_CERTIFICATE_CHAIN_FOUND'
        | 'CERTIFICATE_CHAIN_GENERAL_FAILURE'
        | 'CHAIN_CONSTRAINTS_FAILURE'
        | 'OUT_OF_BOUNDS_NO_POE'
        | 'CRYPTO_CONSTRAINTS_FAILURE_NO_POE'
        | 'TRY_LATER'
        | 'TIMESTAMP_ORDER_FAILURE'
        | 'REVOKED_CA_NO_POE'
        | 'NOT_YET_VALID'
        | null;
      /** @description Whether the signed bytes are unchanged. Null if that cannot be checked. Rely on `verdict` alone. */
      intact: boolean | null;
      trusted: boolean;
      /** @description The service on a trusted list that its certificate chains to. */
      trustService: {
        /** @description The name of the list in `trustedLists`. */
        list: string;
        territory: string;
        provider: string;
        name: string;
        /** @description At the time that counts, such as `granted` or `withdrawn`. */
        status: string;
      } | null;
      /** @description The sequence number of the list that has `trustService`. */
      trustedListSequence: number | null;
      /**
       * @description By ETSI TS 119 615. Only a `VALID` entry has one.
       * @enum {string|null}
       */
      qualification: 'QESig' | 'QESeal' | 'AdESig-QC' | 'AdESeal-QC' | 'QTSA' | null;
      /** @description An intact signature's `provenTime` comes from a qualified timestamp. */
      qualifiedTime: boolean;
      /** @description What it signs. */
      signedData: {
        name: string | null;
        sha256: string;
      }[];
      coversWholeDocument: boolean;
      laterChanges: {
        /** @enum {string} */
        kind:
          | 'signature'
          | 'document-timestamp'
          | 'validation-data'
          | 'form-filling'
          | 'annotations'
          | 'metadata'
          | 'page-content'
          | 'pages'
          | 'locked-field'
          | 'signature-removed'
          | 'trailing-data'
          | 'other';
        /** @enum {string} */
        verdict: 'permitted' | 'forbidden' | 'unrecognised';
        description: string;
      }[];
      /** @enum {string|null} */
      level: 'B' | 'T' | 'LT' | 'LTA' | null;
      signer: {
        subject: string;
        issuer: string;
        serialNumber: string;
        /** Format: date-time */
        notBefore: string;
        /** Format: date-time */
        notAfter: string;
        sha256: string;
      } | null;
      /** @description The signer's certificate, then each issuer, as far as they were found. */
      chain: components['schemas']['ChainCertificate'][];
      /** @description The same for the authority that gave `provenTime`, or else `timestampTime`. */
      timestampChain: components['schemas']['ChainCertificate'][];
      /**
       * Format: date-time
       * @description The signer's own word, which proves nothing.
       */
      claimedTime: string | null;
      /**
       * Format: date-time
       * @description What its earliest timestamp states, trusted or not.
       */
      timestampTime: string | null;
      /**
       * Format: date-time
       * @description What its earliest trusted timestamp states.
       */
      provenTime: string | null;
      /**
       * Format: date-time
       * @description When its certificates had to be valid.
       */
      validationTime: string;
      /** @description A PDF's first so many bytes are the file as it was when this was added. */
      revisionEnd: number | null;
      fieldName: string | null;
      subFilter: string | null;
      reason: string | null;
      location: string | null;
      /** @enum {string|null} */
      certification: 'no-changes' | 'form-filling' | 'annotations' | null;
      reasons: {
        /** @enum {string} */
        code:
          | 'signature-malformed'
          | 'byte-range-invalid'
          | 'content-changed'
          | 'signature-mismatch'
          | 'certificate-substituted'
          | 'change-forbidden'
          | 'certificate-revoked'
          | 'content-covered'
          | 'content-unsigned'
          | 'content-missing'
          | 'change-unrecognised'
          | 'format-unsupported'
          | 'algorithm-unsupported'
          | 'algorithm-weak'
          | 'signature-too-complex'
          | 'certificate-missing'
          | 'chain-untrusted'
          | 'chain-invalid'
          | 'certificate-unfit'
          | 'certificate-expired'
          | 'certificate-not-yet-valid'
          | 'revocation-unknown'
          | 'trusted-list-stale'
          | 'timestamp-in-future'
          | 'timestamp-broken'
          | 'timestamp-untrusted'
          | 'revocation-not-confirmed'
          | 'revoked-after-signing';
        message: string;
        /** @description The start of `message`, where that is about this case. */
        detail?: string;
        /** @description Only with `content-covered`: where, in points from the top left of the page as displayed. */
        places?: {
          page: number;
          x: number;
          y: number;
          width: number;
          height: number;
        }[];
      }[];
    };
    Webhook: {
      id: string;
      url: string;
      events: (
        | 'signature.completed'
        | 'signature.failed'
        | 'signature_batch.completed'
        | 'credential.expiring'
        | 'credential.revoked'
        | 'signing_request.sent'
        | 'signing_request.viewed'
        | 'signing_request.recipient.signed'
        | 'signing_request.recipient.declined'
        | 'signing_request.reminder.sent'
        | 'signing_request.completed'
        | 'signing_request.expired'
        | 'signing_request.cancelled'
        | 'signing_request.stalled'
      )[];
      enabled: boolean;
      /**
       * @description `gone` after a 410, and `failing` after 72 hours of nothing but failure.
       * @enum {string|null}
       */
      disabledReason: 'manual' | 'gone' | 'failing' | null;
      /**
       * Format: date-time
       * @description The first failure since the last success.
       */
      failingSince: string | null;
      /** Format: date-time */
      createdAt: string;
    };
    WebhookChanges: {
      /** @description HTTPS, at a public address. */
      url?: string;
      events?: (
        | 'signature.completed'
        | 'signature.failed'
        | 'signature_batch.completed'
        | 'credential.expiring'
        | 'credential.revoked'
        | 'signing_request.sent'
        | 'signing_request.viewed'
        | 'signing_request.recipient.signed'
        | 'signing_request.recipient.declined'
        | 'signing_request.reminder.sent'
        | 'signing_request.completed'
        | 'signing_request.expired'
        | 'signing_request.cancelled'
        | 'signing_request.stalled'
      )[];
      /** @description `true` also enables one that the service has disabled. */
      enabled?: boolean;
    };
    WebhookDelivery: {
      id: string;
      webhookId: string | null;
      callbackUrl: string | null;
      /** @description The `webhook-id` of every attempt. */
      eventId: string;
      /** @enum {string} */
      type:
        | 'signature.completed'
        | 'signature.failed'
        | 'signature_batch.completed'
        | 'credential.expiring'
        | 'credential.revoked'
        | 'signing_request.sent'
        | 'signing_request.viewed'
        | 'signing_request.recipient.signed'
        | 'signing_request.recipient.declined'
        | 'signing_request.reminder.sent'
        | 'signing_request.completed'
        | 'signing_request.expired'
        | 'signing_request.cancelled'
        | 'signing_request.stalled'
        | 'webhook.test';
      subjectId: string;
      /** @enum {string} */
      status: 'pending' | 'delivered' | 'failed';
      /** @description The last 50, oldest first. */
      attempts: {
        /** Format: date-time */
        at: string;
        durationMs: number;
        responseStatus: number | null;
        /** @enum {string|null} */
        error:
          | 'bad-status'
          | 'address-not-allowed'
          | 'name-not-resolved'
          | 'connection-failed'
          | 'proxy-failed'
          | 'tls-failed'
          | 'timeout'
          | 'reply-too-large'
          | 'webhook-disabled'
          | 'subject-deleted'
          | null;
      }[];
      /**
       * Format: date-time
       * @description Set while it waits for a retry.
       */
      nextAttemptAt: string | null;
      /** Format: date-time */
      createdAt: string;
    };
    WebhookDeliveryPage: {
      data: components['schemas']['WebhookDelivery'][];
      nextCursor: string | null;
    };
    WebhookPage: {
      data: components['schemas']['Webhook'][];
      nextCursor: string | null;
    };
    WebhookWithSecret: {
      id: string;
      url: string;
      events: (
        | 'signature.completed'
        | 'signature.failed'
        | 'signature_batch.completed'
        | 'credential.expiring'
        | 'credential.revoked'
        | 'signing_request.sent'
        | 'signing_request.viewed'
        | 'signing_request.recipient.signed'
        | 'signing_request.recipient.declined'
        | 'signing_request.reminder.sent'
        | 'signing_request.completed'
        | 'signing_request.expired'
        | 'signing_request.cancelled'
        | 'signing_request.stalled'
      )[];
      enabled: boolean;
      /**
       * @description `gone` after a 410, and `failing` after 72 hours of nothing but failure.
       * @enum {string|null}
       */
      disabledReason: 'manual' | 'gone' | 'failing' | null;
      /**
       * Format: date-time
       * @description The first failure since the last success.
       */
      failingSince: string | null;
      /** Format: date-time */
      createdAt: string;
      /** @description `whsec_…`. Shown once. */
      secret: string;
    };
    WholeSigningRequestTemplate: {
      /** @description Recipients see it. Default: the first document's name. */
      name?: string;
      /** @description Shown in the mail and on the page. */
      message?: string;
      /** @description Counted from when it is sent. Default: 168. */
      expiresInHours?: number;
      /** @description Default: 72. `null`: never. */
      remindEveryHours?: number | null;
      /**
       * @description Of each signature. Default: `B`. Never lowered.
       * @enum {string}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA';
      /** @description Where a recipient goes afterwards. */
      redirectUrl?: string;
      /** @description The PDFs. An update that leaves them out keeps them. */
      documents?: components['schemas']['NewTemplateDocument'][];
      /** @description The parts that people take. Each name is used once. */
      roles?: components['schemas']['NewTemplateRole'][];
      /** @description Ignored, so that what GET answered can be sent back. */
      id?: string;
      /** @description Ignored, so that what GET answered can be sent back. */
      createdAt?: string;
      /** @description Ignored, so that what GET answered can be sent back. */
      updatedAt?: string;
    };
    WholeTemplate: {
      /**
       * @description Default: `pades`, or `cades` for a hash.
       * @enum {string}
       */
      format?: 'pades' | 'cades' | 'xades' | 'jades' | 'asice' | 'asics' | 'raw';
      /**
       * @description For `xades`, `cades` and `jades`. Default: `enveloped` for `xades`, `enveloping` for `jades`, and `detached` for `cades` or a hash.
       * @enum {string}
       */
      packaging?: 'enveloped' | 'enveloping' | 'detached';
      /**
       * @description For `xades`: signs as this kind of invoice demands.
       * @enum {string}
       */
      profile?: 'facturae' | 'fatturapa' | 'ubl';
      /**
       * @description For `asice` and `asics`. Default: that of the container's signatures, else `xades`.
       * @enum {string}
       */
      signatureFormat?: 'xades' | 'cades';
      /**
       * @description For `jades`. Default: `json`. `compact` is for level B only.
       * @enum {string}
       */
      serialization?: 'json' | 'compact';
      /**
       * @description Default: `B`. Never lowered.
       * @enum {string}
       */
      level?: 'B' | 'T' | 'LT' | 'LTA';
      /** @description Default: the workspace's default credential. */
      credentialId?: string;
      /**
       * @description Default: SHA-256, unless the hash, the key or the PDF's field needs another.
       * @enum {string}
       */
      digestAlgorithm?: 'SHA-256' | 'SHA-384' | 'SHA-512';
      /**
       * @description For RSA keys. Default: `pkcs1`, unless the key can do only `pss`.
       * @enum {string}
       */
      signatureScheme?: 'pkcs1' | 'pss';
      /** @description The signature policy. In a PDF, it rules out `reason`. */
      policy?: components['schemas']['SignaturePolicy'];
      /**
       * @description What the signer commits to. In a PDF, it rules out `reason`.
       * @enum {string}
       */
      commitment?:
        | 'proofOfOrigin'
        | 'proofOfReceipt'
        | 'proofOfDelivery'
        | 'proofOfSender'
        | 'proofOfApproval'
        | 'proofOfCreation';
      /** @description The role that the signer claims, such as "Director". */
      signerRole?: string;
      /** @description Written into a PDF signature. */
      reason?: string;
      /** @description Written into a PDF signature. */
      location?: string;
      /** @description Written into a PDF signature. */
      contactInfo?: string;
      /** @description The PDF's empty field to fill, or one to create. */
      fieldName?: string;
      /** @description Without it, a new field is invisible. A field that exists keeps its position. */
      appearance?: components['schemas']['SignatureAppearance'];
      /** @description Signature fields to add for later signers. Each needs x, y, width and height. */
      emptyFields?: components['schemas']['EmptySignatureField'][];
      /**
       * @description Certifies a PDF that is not yet signed, and says what may still be changed.
       * @enum {string}
       */
      certify?: 'no-changes' | 'form-filling' | 'annotations';
      /** @description How long it may wait to start, or for its level. Default: the key's own, else 900, or 86,400 for bulk. */
      expiresInSeconds?: number;
      /**
       * @description Only lowers the key's priority.
       * @enum {string}
       */
      priority?: 'interactive' | 'bulk';
      /** @description Up to 20 pairs of text, echoed back. */
      metadata?: {
        [key: string]: string;
      };
      /** @description Gets the request's final event, signed with the workspace's `callbackSecret`. */
      callback?: components['schemas']['Callback'];
      name: string;
      /** @description Ignored, so that what GET answered can be sent back. */
      id?: string;
      /** @description Ignored. */
      createdAt?: string;
    };
    WholeWebhook: {
      /** @description HTTPS, at a public address. */
      url: string;
      /** @description Default: all. */
      events?: (
        | 'signature.completed'
        | 'signature.failed'
        | 'signature_batch.completed'
        | 'credential.expiring'
        | 'credential.revoked'
        | 'signing_request.sent'
        | 'signing_request.viewed'
        | 'signing_request.recipient.signed'
        | 'signing_request.recipient.declined'
        | 'signing_request.reminder.sent'
        | 'signing_request.completed'
        | 'signing_request.expired'
        | 'signing_request.cancelled'
        | 'signing_request.stalled'
      )[];
      /** @description Default: `true`. */
      enabled?: boolean;
      /** @description Ignored, so that what GET answered can be sent back. */
      id?: string;
      /** @description Ignored, so that what GET answered can be sent back. */
      disabledReason?: string | null;
      /** @description Ignored, so that what GET answered can be sent back. */
      failingSince?: string | null;
      /** @description Ignored, so that what GET answered can be sent back. */
      createdAt?: string;
    };
    Workspace: {
      id: string;
      name: string;
      /** Format: date-time */
      createdAt: string;
    };
    WorkspaceChangesInput: {
      /** @description Read-only: accepted with its current value alone. */
      id?: string;
      /**
       * Format: date-time
       * @description Read-only: accepted with its current value alone.
       */
      createdAt?: string;
      name?: string;
    };
    WorkspaceInput: {
      /** @description Read-only: accepted with its current value alone. */
      id?: string;
      /**
       * Format: date-time
       * @description Read-only: accepted with its current value alone.
       */
      createdAt?: string;
      name: string;
    };
    WorkspacePage: {
      data: components['schemas']['Workspace'][];
      nextCursor: string | null;
    };
  };
  responses: never;
  parameters: never;
  requestBodies: never;
  headers: never;
  pathItems: never;
}
export type ApiKey = components['schemas']['ApiKey'];
export type ApiKeyChangesInput = components['schemas']['ApiKeyChangesInput'];
export type ApiKeyPage = components['schemas']['ApiKeyPage'];
export type AuditActor = components['schemas']['AuditActor'];
export type AuditActorPage = components['schemas']['AuditActorPage'];
export type AuditEvent = components['schemas']['AuditEvent'];
export type AuditEventPage = components['schemas']['AuditEventPage'];
export type AuditHead = components['schemas']['AuditHead'];
export type AuditKey = components['schemas']['AuditKey'];
export type Batch = components['schemas']['Batch'];
export type BatchDocument = components['schemas']['BatchDocument'];
export type BatchPage = components['schemas']['BatchPage'];
export type BatchRetry = components['schemas']['BatchRetry'];
export type BrandingInput = components['schemas']['BrandingInput'];
export type Callback = components['schemas']['Callback'];
export type Cancellation = components['schemas']['Cancellation'];
export type ChainCertificate = components['schemas']['ChainCertificate'];
export type ContainedDocument = components['schemas']['ContainedDocument'];
export type Credential = components['schemas']['Credential'];
export type CredentialPage = components['schemas']['CredentialPage'];
export type CscCredential = components['schemas']['CscCredential'];
export type Document = components['schemas']['Document'];
export type DocumentFields = components['schemas']['DocumentFields'];
export type DocumentPage = components['schemas']['DocumentPage'];
export type DocumentToExtend = components['schemas']['DocumentToExtend'];
export type DocumentToSend = components['schemas']['DocumentToSend'];
export type DocumentToSign = components['schemas']['DocumentToSign'];
export type DocumentToVerify = components['schemas']['DocumentToVerify'];
export type EmptySignatureField = components['schemas']['EmptySignatureField'];
export type ErrorReport = components['schemas']['ErrorReport'];
export type GeneratedCredential = components['schemas']['GeneratedCredential'];
export type IssuedApiKey = components['schemas']['IssuedApiKey'];
export type IssuedCertificates = components['schemas']['IssuedCertificates'];
export type Me = components['schemas']['Me'];
export type NewApiKeyInput = components['schemas']['NewApiKeyInput'];
export type NewBatch = components['schemas']['NewBatch'];
export type NewDocument = components['schemas']['NewDocument'];
export type NewRecipient = components['schemas']['NewRecipient'];
export type NewRecipientField = components['schemas']['NewRecipientField'];
export type NewSignature = components['schemas']['NewSignature'];
export type NewSignatureExtension = components['schemas']['NewSignatureExtension'];
export type NewSigningRequest = components['schemas']['NewSigningRequest'];
export type NewSigningRequestTemplate = components['schemas']['NewSigningRequestTemplate'];
export type NewTemplate = components['schemas']['NewTemplate'];
export type NewTemplateDocument = components['schemas']['NewTemplateDocument'];
export type NewTemplateRole = components['schemas']['NewTemplateRole'];
export type NewVerification = components['schemas']['NewVerification'];
export type NewWebhook = components['schemas']['NewWebhook'];
export type NewWorkspace = components['schemas']['NewWorkspace'];
export type NewWorkspaceInput = components['schemas']['NewWorkspaceInput'];
export type Organization = components['schemas']['Organization'];
export type OwnOrganizationChangesInput = components['schemas']['OwnOrganizationChangesInput'];
export type OwnOrganizationInput = components['schemas']['OwnOrganizationInput'];
export type PemCredential = components['schemas']['PemCredential'];
export type Pkcs12Credential = components['schemas']['Pkcs12Credential'];
export type Recipient = components['schemas']['Recipient'];
export type RecipientChanges = components['schemas']['RecipientChanges'];
export type RecipientField = components['schemas']['RecipientField'];
export type RecipientLink = components['schemas']['RecipientLink'];
export type Reminder = components['schemas']['Reminder'];
export type SandboxCredential = components['schemas']['SandboxCredential'];
export type SentCode = components['schemas']['SentCode'];
export type Settings = components['schemas']['Settings'];
export type SettingsChangesInput = components['schemas']['SettingsChangesInput'];
export type SettingsInput = components['schemas']['SettingsInput'];
export type Signature = components['schemas']['Signature'];
export type SignatureAppearance = components['schemas']['SignatureAppearance'];
export type SignatureChanges = components['schemas']['SignatureChanges'];
export type SignaturePage = components['schemas']['SignaturePage'];
export type SignaturePolicy = components['schemas']['SignaturePolicy'];
export type SignatureRetry = components['schemas']['SignatureRetry'];
export type SigningRequest = components['schemas']['SigningRequest'];
export type SigningRequestChanges = components['schemas']['SigningRequestChanges'];
export type SigningRequestEvent = components['schemas']['SigningRequestEvent'];
export type SigningRequestEventPage = components['schemas']['SigningRequestEventPage'];
export type SigningRequestPage = components['schemas']['SigningRequestPage'];
export type SigningRequestTemplate = components['schemas']['SigningRequestTemplate'];
export type SigningRequestTemplateChanges = components['schemas']['SigningRequestTemplateChanges'];
export type SigningRequestTemplatePage = components['schemas']['SigningRequestTemplatePage'];
export type Sso = components['schemas']['Sso'];
export type SsoInput = components['schemas']['SsoInput'];
export type Template = components['schemas']['Template'];
export type TemplateChanges = components['schemas']['TemplateChanges'];
export type TemplatePage = components['schemas']['TemplatePage'];
export type TextAnchor = components['schemas']['TextAnchor'];
export type TrustedList = components['schemas']['TrustedList'];
export type TrustedListPage = components['schemas']['TrustedListPage'];
export type Usage = components['schemas']['Usage'];
export type Verification = components['schemas']['Verification'];
export type VerificationSummary = components['schemas']['VerificationSummary'];
export type VerificationSummaryPage = components['schemas']['VerificationSummaryPage'];
export type VerifiedSignature = components['schemas']['VerifiedSignature'];
export type Webhook = components['schemas']['Webhook'];
export type WebhookChanges = components['schemas']['WebhookChanges'];
export type WebhookDelivery = components['schemas']['WebhookDelivery'];
export type WebhookDeliveryPage = components['schemas']['WebhookDeliveryPage'];
export type WebhookPage = components['schemas']['WebhookPage'];
export type WebhookWithSecret = components['schemas']['WebhookWithSecret'];
export type WholeSigningRequestTemplate = components['schemas']['WholeSigningRequestTemplate'];
export type WholeTemplate = components['schemas']['WholeTemplate'];
export type WholeWebhook = components['schemas']['WholeWebhook'];
export type Workspace = components['schemas']['Workspace'];
export type WorkspaceChangesInput = components['schemas']['WorkspaceChangesInput'];
export type WorkspaceInput = components['schemas']['WorkspaceInput'];
export type WorkspacePage = components['schemas']['WorkspacePage'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;

export const ROUTES = {
  'POST /v1/api-keys': { class: 'write', body: true },
  'GET /v1/api-keys': { class: 'read' },
  'GET /v1/api-keys/{id}': { class: 'read' },
  'PATCH /v1/api-keys/{id}': { class: 'write', body: true },
  'DELETE /v1/api-keys/{id}': { class: 'unlimited' },
  'POST /v1/api-keys/{id}/expire': { class: 'key-expire' },
  'POST /v1/api-keys/{id}/regenerate': { class: 'key-regenerate' },
  'GET /v1/audit-events': { class: 'read' },
  'GET /v1/audit-events/actors': { class: 'read' },
  'GET /v1/audit-events/export': { class: 'read', file: true },
  'GET /v1/audit-events/head': { class: 'read' },
  'GET /v1/audit-events/key': { class: 'read' },
  'GET /v1/callback-deliveries': { class: 'read' },
  'POST /v1/callback-deliveries/{id}/retry': { class: 'write' },
  'POST /v1/credentials': { class: 'write', body: true, keyed: true },
  'GET /v1/credentials': { class: 'read' },
  'GET /v1/credentials/{id}': { class: 'read' },
  'PUT /v1/credentials/{id}': { class: 'write', body: true },
  'DELETE /v1/credentials/{id}': { class: 'write' },
  'POST /v1/credentials/{id}/otp': { class: 'write' },
  'POST /v1/documents': { class: 'write', body: true, keyed: true },
  'GET /v1/documents': { class: 'read' },
  'GET /v1/documents/{id}': { class: 'read' },
  'DELETE /v1/documents/{id}': { class: 'write' },
  'GET /v1/documents/{id}/content': { class: 'read', file: true },
  'GET /v1/documents/{id}/fields': { class: 'read' },
  'GET /v1/me': { class: 'read' },
  'GET /v1/organization': { class: 'read' },
  'PUT /v1/organization': { class: 'write', body: true },
  'PATCH /v1/organization': { class: 'write', body: true },
  'GET /v1/organization/sso': { class: 'read' },
  'PUT /v1/organization/sso': { class: 'write', body: true },
  'DELETE /v1/organization/sso': { class: 'write' },
  'GET /v1/settings': { class: 'read' },
  'PUT /v1/settings': { class: 'write', body: true },
  'PATCH /v1/settings': { class: 'write', body: true },
  'POST /v1/signature-batches': { class: 'sign', body: true, keyed: true },
  'GET /v1/signature-batches': { class: 'read' },
  'GET /v1/signature-batches/{id}': { class: 'read' },
  'POST /v1/signature-batches/{id}/cancel': { class: 'write' },
  'GET /v1/signature-batches/{id}/content': { class: 'read', file: true },
  'POST /v1/signature-batches/{id}/retry': { class: 'sign', body: true },
  'POST /v1/signature-extensions': { class: 'sign', body: true, keyed: true },
  'POST /v1/signatures': { class: 'sign', body: true, keyed: true },
  'GET /v1/signatures': { class: 'read' },
  'GET /v1/signatures/{id}': { class: 'read' },
  'PATCH /v1/signatures/{id}': { class: 'write', body: true },
  'DELETE /v1/signatures/{id}': { class: 'write' },
  'POST /v1/signatures/{id}/cancel': { class: 'write' },
  'GET /v1/signatures/{id}/content': { class: 'read', file: true },
  'POST /v1/signatures/{id}/retry': { class: 'sign', body: true },
  'POST /v1/signing-request-templates': { class: 'write', body: true },
  'GET /v1/signing-request-templates': { class: 'read' },
  'GET /v1/signing-request-templates/{id}': { class: 'read' },
  'PUT /v1/signing-request-templates/{id}': { class: 'write', body: true },
  'PATCH /v1/signing-request-templates/{id}': { class: 'write', body: true },
  'DELETE /v1/signing-request-templates/{id}': { class: 'write' },
  'GET /v1/signing-request-templates/{id}/documents/{index}/content': { class: 'read', file: true },
  'POST /v1/signing-requests': { class: 'sign', body: true, keyed: true },
  'GET /v1/signing-requests': { class: 'read' },
  'GET /v1/signing-requests/{id}': { class: 'read' },
  'PATCH /v1/signing-requests/{id}': { class: 'write', body: true },
  'DELETE /v1/signing-requests/{id}': { class: 'write' },
  'POST /v1/signing-requests/{id}/cancel': { class: 'write', body: true },
  'GET /v1/signing-requests/{id}/documents/{index}/content': { class: 'read', file: true },
  'GET /v1/signing-requests/{id}/documents/{index}/original': { class: 'read', file: true },
  'GET /v1/signing-requests/{id}/events': { class: 'read' },
  'GET /v1/signing-requests/{id}/evidence': { class: 'read', file: true },
  'PATCH /v1/signing-requests/{id}/recipients/{recipientId}': { class: 'write', body: true },
  'POST /v1/signing-requests/{id}/recipients/{recipientId}/link': { class: 'write' },
  'POST /v1/signing-requests/{id}/remind': { class: 'write', body: true },
  'POST /v1/signing-requests/{id}/send': { class: 'write' },
  'POST /v1/templates': { class: 'write', body: true },
  'GET /v1/templates': { class: 'read' },
  'GET /v1/templates/{id}': { class: 'read' },
  'PUT /v1/templates/{id}': { class: 'write', body: true },
  'PATCH /v1/templates/{id}': { class: 'write', body: true },
  'DELETE /v1/templates/{id}': { class: 'write' },
  'GET /v1/trusted-lists': { class: 'read' },
  'GET /v1/usage': { class: 'read' },
  'POST /v1/verifications': { class: 'verify', body: true, keyed: true },
  'GET /v1/verifications': { class: 'read' },
  'GET /v1/verifications/{id}': { class: 'read' },
  'DELETE /v1/verifications/{id}': { class: 'write' },
  'GET /v1/verifications/{id}/report': { class: 'read', file: true },
  'POST /v1/webhooks': { class: 'webhook', body: true },
  'GET /v1/webhooks': { class: 'read' },
  'GET /v1/webhooks/{id}': { class: 'read' },
  'PUT /v1/webhooks/{id}': { class: 'webhook', body: true },
  'PATCH /v1/webhooks/{id}': { class: 'webhook', body: true },
  'DELETE /v1/webhooks/{id}': { class: 'webhook' },
  'GET /v1/webhooks/{id}/deliveries': { class: 'read' },
  'POST /v1/webhooks/{id}/deliveries/{deliveryId}/retry': { class: 'write' },
  'POST /v1/webhooks/{id}/rotate-secret': { class: 'secret-rotate' },
  'POST /v1/webhooks/{id}/test': { class: 'webhook-test' },
  'POST /v1/workspaces': { class: 'write', body: true },
  'GET /v1/workspaces': { class: 'read' },
  'GET /v1/workspaces/{id}': { class: 'read' },
  'PUT /v1/workspaces/{id}': { class: 'write', body: true },
  'PATCH /v1/workspaces/{id}': { class: 'write', body: true },
  'DELETE /v1/workspaces/{id}': { class: 'write' },
};
