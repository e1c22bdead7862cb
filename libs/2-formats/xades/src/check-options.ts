import {
  checkAnyPolicy,
  OptionRefused,
  type Packaging,
  type SignatureLevel,
  type SignedClaims,
} from '#pki';
import { fitsXml } from '#xml';
import { type ProfileName, PROFILES } from './sign/profiles.js';

export interface XadesOptions extends SignedClaims {
  packaging?: 'enveloped' | 'enveloping' | 'detached';
  profile?: ProfileName;
}

const XML_FILE = { contentType: 'application/xml', extension: '.xml' };
const DETACHED = { ...XML_FILE, result: 'detached', extension: '.xades.xml' } as const;

export const PACKAGINGS = {
  enveloped: { name: 'enveloped', needsContent: true, result: 'whole', ...XML_FILE },
  enveloping: { name: 'enveloping', needsContent: true, result: 'whole', ...XML_FILE },
  detached: { name: 'detached', needsContent: false, ...DETACHED },
  /** An archive timestamp covers the document itself, not its digest. */
  archived: { name: 'detached-archived', needsContent: true, ...DETACHED },
} as const satisfies Record<string, Packaging>;

export function checkOptions(
  options: XadesOptions & { level?: SignatureLevel },
  isHashOnly = false,
): Packaging {
  const { profile, policy, signerRole, level } = options;
  const packaging = options.packaging ?? (isHashOnly ? 'detached' : 'enveloped');
  if (policy) {
    if (!fitsXml(policy.id)) throw new OptionRefused('policy.id', 'must be a URI or an OID');
    checkAnyPolicy(policy);
  }
  if (signerRole && !fitsXml(signerRole))
    throw new OptionRefused('signerRole', 'has a character that XML cannot hold');
  if (profile && packaging !== 'enveloped')
    throw new OptionRefused('profile', 'needs the XML itself, and the packaging enveloped');
  const roles = profile && PROFILES[profile].roles;
  if (roles && signerRole && !roles.includes(signerRole)) {
    throw new OptionRefused('signerRole', `must be one of ${roles.join(', ')} for ${profile}`);
  }
  if (packaging !== 'detached' || level !== 'LTA') return PACKAGINGS[packaging];
  if (isHashOnly)
    throw new OptionRefused(
      'level',
      'cannot be LTA for a hash: an archive timestamp covers the file itself',
    );
  return PACKAGINGS.archived;
}
