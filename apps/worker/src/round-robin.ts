import type { Deadline } from '#lifecycle';

/** Tenants that have work left. Each gets one bounded step in turn, so none holds up the others. */
export class RoundRobin {
  private readonly ids = new Set<string>();

  /** @param step Returns true if the tenant may have more to do at once. */
  constructor(private readonly step: (id: string) => Promise<boolean>) {}

  /** Adds the new tenants at the back, and takes turns until the deadline or until all are done. */
  async run(newIds: string[], until: Deadline): Promise<void> {
    for (const id of newIds) this.ids.add(id);
    // A set's iterator also visits what is deleted and added again.
    for (const id of this.ids) {
      if (until.hasPassed) return;
      this.ids.delete(id);
      if (await this.step(id)) this.ids.add(id);
    }
  }
}
