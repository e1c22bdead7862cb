import type { SignatureFormat } from '#pki';

/** The key's bare signature value over the document's digest. */
export const raw = {
  name: 'raw' as const,
  signs: 'file',
  levels: ['B'],
  packagings: [
    {
      name: 'detached',
      needsContent: false,
      result: 'detached',
      contentType: 'application/octet-stream',
      extension: '.sig',
    },
  ],
  optionNames: [],
  prepare: ({ documentSha256 }) => ({
    toBeSigned: { digestAlgorithm: 'SHA-256' as const, digest: documentSha256 },
  }),
  embed: (_prepared, value) => value,
} satisfies SignatureFormat;
