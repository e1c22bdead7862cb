import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { Reader } from '#accounts';
import { Credentials } from '#credentials';
import { NotFound } from '#errors';
import { EVENTS, type EventSubject } from '#events';
import { Batches, Signatures } from '#signatures';
import { RequestReader } from '#signing-requests';
import { CertificateQualifier } from '#trust';
import { Dispatcher } from '#webhooks';

interface Source {
  get(reader: Reader, id: string): Promise<object>;
}

/** Sends deliveries. Their `data` comes from the use cases that answer the API's own GETs. */
@Injectable()
export class DeliveryLoop implements OnApplicationBootstrap {
  private readonly sources: Record<EventSubject, Source>;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly signatures: Signatures,
    batch: Batches,
    credentials: Credentials,
    qualifier: CertificateQualifier,
    signingRequest: RequestReader,
  ) {
    const credential: Source = {
      get: async (reader, id) => qualifier.one(await credentials.get(reader, id)),
    };
    const recipient: Source = { get: (reader, id) => signingRequest.aboutRecipient(reader, id) };
    this.sources = { signature: signatures, batch, credential, signingRequest, recipient };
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
