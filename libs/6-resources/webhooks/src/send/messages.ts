import { Injectable } from '@nestjs/common';
import { Webhook as Signer } from 'standardwebhooks';
import { WorkspaceSettings } from '#accounts';
import type { EventType } from '#events';
import { Vault } from '#vault';
import { inForce, type Secrets } from '../webhook-secrets.js';
import { TEST_EVENT } from '../webhook.js';
import type { OpenDelivery } from './open-deliveries.js';

/** Reads what an event is about, as the API shows it now. `undefined` if it no longer exists. */
type SubjectReader = (
  type: EventType,
  workspaceId: string,
  id: string,
) => Promise<object | undefined>;

/** What the libraries that own the events' subjects tell about them. */
export interface Subjects {
  read: SubjectReader;
  /** The trace in which the subject was created, if it has one. */
  traceparentOf: (id: string) => Promise<string | null>;
}

export interface Message {
  headers: Record<string, string>;
  body: string;
}

/** Writes and signs a delivery's request, anew for each attempt. */
@Injectable()
export class Messages {
  constructor(
    private readonly vault: Vault,
    private readonly settings: WorkspaceSettings,
  ) {}

  /** `undefined` if its subject or its workspace has been deleted. */
  async of(delivery: OpenDelivery, readSubject: SubjectReader): Promise<Message | undefined> {
    const { eventId: id, type, workspaceId, subjectId, createdAt } = delivery;
    const secrets = await this.secretsOf(delivery);
    const data =
      type === TEST_EVENT ? { id: subjectId } : await readSubject(type, workspaceId, subjectId);
    if (!data || secrets.length === 0) return undefined;

    const body = JSON.stringify({ id, type, timestamp: createdAt, data });
    const now = new Date();
    const signatures = secrets.map(({ secret }) => new Signer(secret).sign(id, now, body));
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': signatures.join(' '),
    };
    return { headers, body };
  }

  private async secretsOf(delivery: OpenDelivery): Promise<Secrets> {
    const { encryptedSecrets, channel, workspaceId, takenAt } = delivery;
    if (encryptedSecrets) {
      return inForce(this.vault.decryptJson(encryptedSecrets, channel) as Secrets, takenAt);
    }
    const secret = await this.settings.callbackSecret(workspaceId);
    return secret ? [{ secret }] : [];
  }
}
