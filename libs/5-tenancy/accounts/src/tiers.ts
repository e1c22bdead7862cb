import type { Tier } from '#database';

type ByTier = readonly [free: number, starter: number, team: number, platform: number];

const GIB = 2 ** 30;
const TIB = 2 ** 40;

const TIER_COLUMN = { free: 0, starter: 1, team: 2, platform: 3 } as const;

/** Requests a minute, for a key and for its organization. */
const RATES = {
  sign: { key: [10, 60, 600, 6000], org: [20, 120, 1200, 12_000] },
  bulk: { key: [20, 120, 1200, 12_000], org: [40, 240, 2400, 24_000] },
  verify: { key: [10, 60, 600, 6000], org: [20, 120, 1200, 12_000] },
  read: { key: [200, 200, 2000, 20_000], org: [400, 400, 4000, 40_000] },
  write: { key: [120, 120, 1200, 12_000], org: [240, 240, 2400, 24_000] },
  webhook: { key: [60, 60, 60, 60], org: [120, 120, 120, 120] },
  'webhook-test': { key: [10, 10, 10, 10], org: [20, 20, 20, 20] },
  'key-regenerate': { key: [1, 1, 1, 1], org: [10, 10, 10, 10] },
  'key-expire': { key: [1, 1, 1, 1], org: [10, 10, 10, 10] },
  'secret-rotate': { key: [1, 1, 1, 1], org: [10, 10, 10, 10] },
} as const satisfies Record<string, { key: ByTier; org: ByTier }>;

const QUOTAS = {
  'sign-concurrent': [2, 10, 50, 200],
  backlog: [100, 500, 5000, 50_000],
  'bulk-backlog': [200, 5000, 100_000, 1_000_000],
  'backlog-age': [600, 600, 600, 600],
  'bulk-backlog-age': [43_200, 43_200, 43_200, 43_200],
  'batch-size': [50, 50, 50, 50],
  'storage-bytes': [GIB, 50 * GIB, 2 * TIB, 20 * TIB],
  'mail-hour': [500, 10_000, 200_000, 2_000_000],
  'mail-address-hour': [50, 200, 500, 1000],
  workspaces: [100, 1000, 10_000, 100_000],
  'api-keys': [500, 5000, 50_000, 500_000],
  credentials: [200, 2000, 20_000, 200_000],
  templates: [200, 2000, 20_000, 200_000],
} as const satisfies Record<string, ByTier>;

const BURST_TIERS: Tier[] = ['team', 'platform'];
const BURST_CLASSES = ['sign', 'bulk', 'verify', 'read', 'write'] as const;
const BURST_DIVISOR = 20;
const SCOPES = ['key', 'org'] as const;

/** No override can raise the batch size above this, because a request is one transaction. */
export const MAX_BATCH_SIZE = 1000;

export type RequestClass = keyof typeof RATES;
export const REQUEST_CLASSES = Object.keys(RATES) as RequestClass[];
type Scope = (typeof SCOPES)[number];

export type Limits = Record<`${RequestClass}-${Scope}` | keyof typeof QUOTAS, number> &
  Partial<Record<`${RequestClass}-${Scope}-burst` | 'signatures-month', number>>;
export type LimitName = keyof Limits;
export type LimitOverrides = Partial<Limits>;

export function limitsOf(tier: Tier, overrides: LimitOverrides): Limits {
  const column = TIER_COLUMN[tier];
  const limits: LimitOverrides = {};
  for (const [name, rate] of Object.entries(RATES)) {
    for (const scope of SCOPES) limits[`${name as RequestClass}-${scope}`] = rate[scope][column];
  }
  for (const name of BURST_TIERS.includes(tier) ? BURST_CLASSES : []) {
    for (const scope of SCOPES) {
      const minute = Math.max(RATES[name][scope][column], overrides[`${name}-${scope}`] ?? 0);
      limits[`${name}-${scope}-burst`] = Math.floor(minute / BURST_DIVISOR);
    }
  }
  for (const [name, quota] of Object.entries(QUOTAS)) limits[name as LimitName] = quota[column];
  return { ...limits, ...overrides } as Limits;
}

/** No tier has `signatures-month`: only an override sets it. */
export const LIMIT_NAMES = [
  ...Object.keys(limitsOf('platform', {})),
  'signatures-month',
] as LimitName[];
