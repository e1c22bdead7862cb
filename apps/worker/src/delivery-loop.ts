import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Credentials } from '#credentials';
import { NotFound } from '#errors';
import { EVENTS, type EventSubject } from '#events';
import { Batches, Signatures } from '#signatures';
import { Dispatcher } from '#webhooks';

/** Sends deliveries. Their `data` comes from the use cases that answer the API's own GETs. */
@Injectable()
export class DeliveryLoop implements OnApplicationBootstrap {
  private readonly sources: Record<EventSubject, Signatures | Batches | Credentials>;

  constructor(
    private readonly dispatcher: Dispatcher,
    signature: Signatures,
    batch: Batches,
    credential: Credentials,
  ) {
    this.sources = { signature, batch, credential };
  }

  onApplicationBootstrap(): void {
    this.dispatcher.start(async (type, workspaceId, id) => {
      try {
        return await this.sources[EVENTS[type].subject].get({ workspace: { id: workspaceId } }, id);
      } catch (error) {
        if (error instanceof NotFound) return undefined;
        throw error;
      }
    });
  }
}
