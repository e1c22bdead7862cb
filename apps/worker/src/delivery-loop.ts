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
    private readonly signatures: Signatures,
    batch: Batches,
    credential: Credentials,
  ) {
    this.sources = { signature: signatures, batch, credential };
  }

  onApplicationBootstrap(): void {
    this.dispatcher.start({
      read: (type, workspaceId, id) => this.read(EVENTS[type].subject, workspaceId, id),
      traceparentOf: (id) => this.signatures.traceparentOf(id),
    });
  }

  private async read(
    subject: EventSubject,
    workspaceId: string,
    id: string,
  ): Promise<object | undefined> {
    try {
      return await this.sources[subject].get({ workspace: { id: workspaceId } }, id);
    } catch (error) {
      if (error instanceof NotFound) return undefined;
      throw error;
    }
  }
}
