import type { Case } from './case.js';
import { pagedPdf } from './inputs.js';
import { sent } from './request-cases.js';

const LOADED = 'main:not(:has([data-state=loading])) h1';
const DASHBOARD_PATHS = [
  '',
  'signatures',
  'batches',
  'requests',
  'requests/new',
  'credentials',
  'templates',
  'keys',
  'webhooks',
  'members',
  'audit',
];

export const PAGE_CASES: Case[] = [
  ...DASHBOARD_PATHS.map((path): Case => ({
    name: `page /dashboard/${path}`,
    prepare: ({ pages }) => pages.load(`/dashboard/${path}`, LOADED),
  })),
  {
    name: 'page /sign, until it is drawn',
    sizes: [1, 500],
    unit: 'pages',
    async prepare(rig, pages) {
      const { pathname, hash } = new URL((await sent(rig, pagedPdf(pages))).link);
      return rig.pages.load(pathname + hash, '.pdf-picture canvas');
    },
  },
];
