import { z } from 'zod';
import { SignerUnreachable } from '../signer-errors.js';
import { below, type CscTransport } from './csc-transport.js';
import type { Reply } from './exchange.js';
import { readReply, unusable } from './replies.js';

/** What an Authorization header can carry. */
export const BEARER_TOKEN = /^[\x21-\x7e]+$/;
/** CSC's default lifetime for a token without `expires_in`. */
const DEFAULT_LIFE_SECONDS = 3600;

const link = z.url({ protocol: /^https?$/ }).transform((text) => new URL(text));
const optionalLink = link.optional().catch(undefined);
const INFO = z.object({ oauth2: optionalLink, oauth2Issuer: optionalLink });
const METADATA = z.object({ token_endpoint: link });
const TOKEN = z.object({
  access_token: z.string().regex(BEARER_TOKEN),
  expires_in: z.coerce.number().positive().catch(DEFAULT_LIFE_SECONDS),
});

/** The client credentials grant. */
export async function fetchToken(
  transport: CscTransport,
  clientId: string,
  clientSecret: string,
): Promise<{ token: string; lifeMs: number }> {
  const reply = await transport.send({
    url: await findTokenEndpoint(transport),
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' },
    body: new URLSearchParams({
      grant_type: 'client_credentials',
      client_id: clientId,
      client_secret: clientSecret,
    }).toString(),
  });
  const granted = readReply('oauth2/token', reply, TOKEN);
  return { token: granted.access_token, lifeMs: granted.expires_in * 1000 };
}

/** `info` names either a base for CSC's own OAuth paths, or an issuer with RFC 8414 metadata. */
async function findTokenEndpoint(transport: CscTransport): Promise<URL> {
  const secure = (url: URL): URL => {
    if (url.protocol === 'https:' || transport.baseUrl.protocol === 'http:') return url;
    throw new SignerUnreachable('The provider names an OAuth server that does not use HTTPS.');
  };
  const { oauth2, oauth2Issuer } = readPublic('info', await transport.call('info', {}), INFO);
  if (oauth2 || !oauth2Issuer) return secure(below(oauth2 ?? transport.baseUrl, 'oauth2/token'));

  const path = `/.well-known/oauth-authorization-server${oauth2Issuer.pathname.replace(/\/$/, '')}`;
  const reply = await transport.send({ url: secure(new URL(path, oauth2Issuer)), method: 'GET' });
  return secure(readPublic('the OAuth metadata request', reply, METADATA).token_endpoint);
}

/** This call sends no credential, so its failure is the signer's and must not fail a signature. */
function readPublic<Body>(method: string, reply: Reply, schema: z.ZodType<Body>): Body {
  if (reply.status !== 200 && reply.status !== 429) throw unusable(method, reply);
  return readReply(method, reply, schema);
}
