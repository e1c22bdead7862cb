import { Injectable } from '@nestjs/common';
import { KIB } from '#data';
import type { NewBlob } from '../content/new-blob.js';
import { Convoys } from './convoys.js';
import { LooseObjects } from './loose-objects.js';
import { Stores } from './stores.js';

/** A request with more content than this, such as a scan, would delay the others in a statement. */
export const BATCHED_BYTES = 256 * KIB;

/** Call it when the statement has ended, however it did. */
export type DropUnused = (areAllCommitted: boolean) => void;

/** Readies blobs for a statement that requests share, which a scan can join once it lies in a store. */
@Injectable()
export class SharedOffloads {
  private readonly convoys = new Convoys();
  /** For each organization, how many scans are on their way to a commit. */
  private readonly openScans = new Map<string, number>();

  constructor(
    private readonly objects: LooseObjects,
    private readonly stores: Stores,
  ) {}

  async offload(blobs: NewBlob[]): Promise<DropUnused> {
    const [blob] = blobs;
    const isScan = blobs.length === 1 && (blob!.ciphertext?.length ?? 0) > BATCHED_BYTES;
    // A bucket takes them side by side, so waiting for others would only add delay.
    if (isScan && this.stores.current !== 'bucket') return this.offloadScan(blob!);
    const drop = await this.objects.offload(blobs);
    return (areAllCommitted) => {
      if (!areAllCommitted) drop();
    };
  }

  private async offloadScan(blob: NewBlob): Promise<DropUnused> {
    const { organizationId } = blob;
    // With nobody to share with, its own row is the shortest way into Postgres.
    const isAlone = this.count(organizationId, 1) === 1;
    const store = (): Promise<() => void> =>
      isAlone ? this.objects.offload([blob]) : this.objects.moveToStore([blob]);
    const drop = await this.convoys.run(organizationId, store).catch((error: unknown) => {
      this.count(organizationId, -1);
      throw error;
    });
    return (areAllCommitted) => {
      this.count(organizationId, -1);
      if (!areAllCommitted) drop();
    };
  }

  private count(organizationId: string, change: number): number {
    const count = (this.openScans.get(organizationId) ?? 0) + change;
    if (count > 0) this.openScans.set(organizationId, count);
    else this.openScans.delete(organizationId);
    return count;
  }
}
