import { P12Signer, PDF } from '@libpdf/core';
import { createAuthorities, createTestIdentity } from '../support/openssl-pki.js';

const PASSWORD = 'benchmark';

/** One RSA-2048 key with a chain of three, as a credential of ours and in the peer library. */
export async function createRivals() {
  const identity = await createTestIdentity({ keyType: 'rsa' }, await createAuthorities('rsa'));
  const file = await identity.pkcs12(PASSWORD);
  const signer = await P12Signer.create(file, PASSWORD);
  return {
    identity,
    credential: { kind: 'pkcs12', content: file.toString('base64'), password: PASSWORD },
    /** In this process, with the key already open. */
    signByPeer: async (pdf: Buffer) => {
      const { bytes } = await (await PDF.load(pdf)).sign({ signer });
      return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    },
  };
}

/** The CPU time that this process, with its threads, uses for some work. */
export async function ownCpuMsOf(work: () => Promise<unknown>) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}
