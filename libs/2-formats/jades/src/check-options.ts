import {
  checkAnyPolicy,
  OptionRefused,
  type Packaging,
  type SignatureLevel,
  type SignedClaims,
} from '#pki';

export const SERIALIZATIONS = ['json', 'compact'] as const;

export interface JadesOptions extends SignedClaims {
  packaging?: 'enveloped' | 'enveloping' | 'detached';
  serialization?: (typeof SERIALIZATIONS)[number];
}

const JSON_FILE = { contentType: 'application/jose+json', extension: '.jades.json' };
const COMPACT_FILE = { contentType: 'application/jose', extension: '.jws' };
const ENVELOPING = { needsContent: true, result: 'whole' } as const;
const DETACHED = { needsContent: false, result: 'detached' } as const;

export const PACKAGINGS = {
  enveloping: { name: 'enveloping', ...ENVELOPING, ...JSON_FILE },
  detached: { name: 'detached', ...DETACHED, ...JSON_FILE },
  /** An archive timestamp covers the document itself, not its digest. */
  archived: { name: 'detached-archived', ...DETACHED, needsContent: true, ...JSON_FILE },
  compact: { name: 'enveloping-compact', ...ENVELOPING, ...COMPACT_FILE },
  detachedCompact: { name: 'detached-compact', ...DETACHED, ...COMPACT_FILE },
} as const satisfies Record<string, Packaging>;

export function isCompact({ contentType }: Packaging): boolean {
  return contentType === COMPACT_FILE.contentType;
}

export function checkOptions(
  options: JadesOptions & { level?: SignatureLevel },
  isHashOnly = false,
): Packaging {
  const { policy, serialization, level = 'B' } = options;
  const packaging = options.packaging ?? (isHashOnly ? 'detached' : 'enveloping');
  if (packaging === 'enveloped')
    throw new OptionRefused('packaging', 'must be enveloping or detached for jades');
  if (policy) checkAnyPolicy(policy);
  if (serialization === 'compact') {
    if (level !== 'B') {
      const cause = 'a compact JWS has no place for a timestamp';
      throw new OptionRefused('serialization', `cannot be compact at level ${level}: ${cause}`);
    }
    return packaging === 'detached' ? PACKAGINGS.detachedCompact : PACKAGINGS.compact;
  }
  if (packaging !== 'detached' || level !== 'LTA') return PACKAGINGS[packaging];
  if (isHashOnly) {
    const cause = 'an archive timestamp covers the file itself';
    throw new OptionRefused('level', `cannot be LTA for a hash: ${cause}`);
  }
  return PACKAGINGS.archived;
}
