import { Injectable } from '@nestjs/common';
import { Credentials } from '#credentials';
import { NotFound } from '#errors';
import type { DeliveryJobHandler } from '#queue';
import { Batches, Signatures } from '#signatures';
import { Dispatcher, type EventType } from '#webhooks';

/** Gives a delivery its `data`, from the use cases that answer the API's own GETs. */
@Injectable()
export class DeliveryJob implements DeliveryJobHandler {
  private readonly sources: Record<EventType, Signatures | Batches | Credentials>;

  constructor(
    private readonly dispatcher: Dispatcher,
    signatures: Signatures,
    batches: Batches,
    credentials: Credentials,
  ) {
    this.sources = {
      'signature.completed': signatures,
      'signature.failed': signatures,
      'signature_batch.completed': batches,
      'credential.expiring': credentials,
      'credential.revoked': credentials,
    };
  }

  run(deliveryId: string): Promise<void> {
    return this.dispatcher.deliver(deliveryId, async (type, workspaceId, id) => {
      try {
        return await this.sources[type].get({ workspace: { id: workspaceId } }, id);
      } catch (error) {
        if (error instanceof NotFound) return undefined;
        throw error;
      }
    });
  }
}
