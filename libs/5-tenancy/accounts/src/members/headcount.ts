import type { Transaction } from '#database';
import { WrongState } from '#errors';

/** Members and open invitations together. */
const MAX_PEOPLE = 1000;

export async function assertRoomForOneMore(tx: Transaction, organizationId: string): Promise<void> {
  const members = await tx.member.count({ where: { organizationId } });
  const invitations = await tx.link.count({
    where: { organizationId, kind: 'invitation', expiresAt: { gt: new Date() } },
  });
  if (members + invitations >= MAX_PEOPLE) {
    throw new WrongState(`An organization has at most ${MAX_PEOPLE} members and invitations.`);
  }
}
