import { constants, hash, randomBytes, verify, X509Certificate } from 'node:crypto';
import { Socket } from 'node:net';
import { expect, onTestFinished, vi } from 'vitest';
import { DIGEST_ALGORITHMS, type DigestAlgorithm, type SigningAlgorithm } from '#pki';
import { providerOf, SIGNER_LIST } from '../../libs/4-backends/signers/src/providers.js';
import { Signer } from '../../libs/4-backends/signers/src/signer.js';

/** An entry of QGW_SIGNERS as a signer with no service around it, for the length of one test. */
export function loneSigner(given: object) {
  const entry = SIGNER_LIST.parse([given])[1]!;
  const provider = providerOf(entry);
  const signer = new Signer(entry.name, provider, provider.createClient(entry, {} as never));
  onTestFinished(() => signer.close());
  return signer;
}

/** Attaches the key, and answers a function that signs new bytes and has OpenSSL verify them. */
export async function attached(signer: Signer, source: { keyId: string; certificates: string }) {
  const { secret, certificates, algorithms } = await signer.describe(source);
  const key = signer.openKey(secret, certificates[0]!, 'organization');
  const { publicKey } = new X509Certificate(certificates[0]!);

  async function sign(algorithm: SigningAlgorithm = 'ecdsa/SHA-256') {
    const [scheme, digestAlgorithm] = algorithm.split('/') as [string, DigestAlgorithm];
    const { hash: name, bytes } = DIGEST_ALGORITHMS[digestAlgorithm];
    const message = randomBytes(20);
    const signatureScheme = scheme === 'pss' ? scheme : undefined;
    const toBeSigned = {
      digestAlgorithm,
      signatureScheme,
      digest: hash(name, message, 'buffer'),
    } as const;
    const value = await (await key.authorize(toBeSigned, undefined))();
    const padding = signatureScheme && constants.RSA_PKCS1_PSS_PADDING;
    const verifier = { key: publicKey, padding, saltLength: bytes };
    expect(verify(name, message, verifier, value), algorithm).toBe(true);
  }
  return Object.assign(sign, { algorithms });
}

/** From now on, this process can connect only to 127.0.0.1. */
export function stayOnLoopback() {
  // oxlint-disable-next-line typescript/unbound-method
  const { connect } = Socket.prototype;
  vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (this: Socket, ...args: any[]) {
    const { host } = args.flat()[0];
    if (host !== '127.0.0.1') throw new Error(`A client tried to reach ${host}.`);
    return connect.apply(this, args as never);
  });
}
