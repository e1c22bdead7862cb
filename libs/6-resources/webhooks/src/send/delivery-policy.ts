import type { WorkPolicy } from '#leases';

/** A delivery mostly waits for its receiver, so a worker can have many open. */
export const DELIVERY_POLICY: WorkPolicy = {
  kind: 'delivery',
  leaseSeconds: 15,
  // Each drain of the outbox wakes the runner as well.
  pollMs: 1000,
  limits: {
    perWorker: 1024,
    keptForIdleOrganizations: 256,
    keptForQuietOrganizations: 64,
    countedOver: 'all-workers',
    perOrganization: 128,
    keptForIdleReceivers: 64,
    perReceiver: 16,
  },
};
