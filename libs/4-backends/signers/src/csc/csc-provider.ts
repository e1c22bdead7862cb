import type { z } from 'zod';
import { urlSetting } from '#config';
import { signerEntry } from '../signer-entry.js';
import type { SignerProvider } from '../signer-provider.js';
import { CscClient } from './csc-client.js';

const SETTINGS = signerEntry('csc', {
  url: urlSetting(/^https?$/, 'https://provider.example/csc/v2'),
});

/** Remote signing services that speak version 2 of the Cloud Signature Consortium's API. */
export const cscProvider: SignerProvider<z.output<typeof SETTINGS>> = {
  kind: 'csc',
  settings: SETTINGS,
  credentialKinds: ['csc'],
  keysAddedBy: 'tenant',
  isRemote: true,
  createClient: ({ url }) => new CscClient(url),
};
