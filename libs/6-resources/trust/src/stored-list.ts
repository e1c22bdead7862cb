import type { TrustedListConfig } from '#config';
import type { TrustedList } from '#trusted-lists';

export type Links = Pick<TrustedList, 'ownSigners' | 'pointers'>;

/** A row of `trusted_lists`, without its content. */
export interface StoredList {
  name: string;
  territory: string;
  sequence: number;
  nextUpdate: Date | null;
  services: number;
  sha256: string;
  signer: string;
  vouchers: string[];
  links: Links | null;
}

export type Standing = Pick<StoredList, 'name' | 'signer' | 'vouchers'>;

/**
 * The stored lists that today's configuration still stands behind. The others are kept, so that a
 * process that starts with a mistaken setting destroys nothing.
 */
export function thoseThatCount<List extends Standing>(
  stored: List[],
  configs: TrustedListConfig[],
): List[] {
  return configs.flatMap(({ name, signers }) => {
    const isConfigured = (signer: string): boolean => signers.includes(signer);
    const named = stored.filter((list) => list.name === name);
    const direct = named.filter(
      ({ signer, vouchers }) =>
        vouchers.length > 0 && (isConfigured(signer) || vouchers.every(isConfigured)),
    );
    // A list of lists is the only direct list of its name, and the others came through it.
    const brought = named.filter(({ vouchers }) => vouchers.length === 0);
    return direct.length > 0 ? [...direct, ...brought] : [];
  });
}
