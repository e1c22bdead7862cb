import { Injectable } from '@nestjs/common';
import {
  type LimitedCaller,
  type LimitOverrides,
  limitsOf,
  type RecipientActor,
  Suspended,
} from '#accounts';
import { Batcher, Database, inOrderOf, type Sql, type Tier } from '#database';
import { Gone, Unauthenticated } from '#errors';
import { RequestStore, type Sighting } from '../store/request-store.js';
import { hashOfToken } from '../store/tokens.js';
import { LinkEnded } from './recipient-errors.js';
import type { Visit } from './visit.js';

/** Who holds a token. It opens one recipient's part of one request. */
export interface RecipientCaller extends LimitedCaller {
  actor: RecipientActor;
  workspace: { id: string };
  requestId: string;
  recipientId: string;
  /** The token was given in answer to the mailed code. */
  isConfirmed: boolean;
  /** The request's, when the token was read. Each correction raises it. */
  revision: number;
}

interface LinkRow extends Pick<
  RecipientCaller,
  'requestId' | 'recipientId' | 'isConfirmed' | 'revision'
> {
  /** The token's hash. */
  id: string;
  isCorrected: boolean;
  isErased: boolean;
  organizationId: string;
  workspaceId: string;
  tier: Tier;
  limits: LimitOverrides;
  suspended: boolean;
}

/** Finds what a recipient's token opens. */
@Injectable()
export class RecipientLinks {
  /** Batched, so that any number of made-up tokens take one connection. */
  private readonly reads = new Batcher(async (hashes: string[]) =>
    inOrderOf(hashes, await read(this.database, hashes)),
  );

  constructor(
    private readonly database: Database,
    private readonly store: RequestStore,
  ) {}

  async open(token: string): Promise<RecipientCaller> {
    const link = usable(await this.reads.add(hashOfToken(token)));
    const { id, requestId, recipientId, isConfirmed, revision } = link;
    return {
      actor: { type: 'recipient', id },
      organization: { id: link.organizationId },
      workspace: { id: link.workspaceId },
      limits: limitsOf(link.tier, link.limits),
      requestId,
      recipientId,
      isConfirmed,
      revision,
    };
  }

  async visit(caller: RecipientCaller): Promise<Visit & Sighting> {
    const seen = await this.store.see(caller.organization.id, caller.requestId).catch(asErased);
    return { ...seen, ...visitOf(caller, seen.request) };
  }

  /** As `change`, but `work` gets the earlier visit first, and runs again if that was out of date. */
  async changeSeen<Result>(
    caller: RecipientCaller,
    seen: Visit & Sighting,
    work: (tx: Sql, visit: Visit) => Promise<Result>,
  ): Promise<Result> {
    let result!: Result;
    const isDone =
      seen.request.revision === caller.revision &&
      (await this.store.changeSeen(seen, async (tx) => void (result = await work(tx, seen))));
    return isDone ? result : this.change(caller, work);
  }

  /** Under the request's lock the link is read again, if a correction has come first. */
  change<Result>(
    caller: RecipientCaller,
    work: (tx: Sql, visit: Visit) => Promise<Result>,
  ): Promise<Result> {
    return this.database.sqlTransaction(async (tx) => {
      const request = await this.store.lock(tx, { id: caller.requestId }).catch(asErased);
      if (request.revision !== caller.revision) usable((await read(tx, [caller.actor.id]))[0]);
      return work(tx, visitOf(caller, request));
    });
  }
}

function read(sql: Sql, hashes: string[]): Promise<LinkRow[]> {
  return sql.query<LinkRow>('SELECT * FROM find_links($1)', [hashes]);
}

function usable(link: LinkRow | undefined): LinkRow {
  if (!link) throw new Unauthenticated('The link is not valid. Check that it is complete.');
  if (link.isErased) throw new LinkEnded('erased');
  if (link.isCorrected) throw new LinkEnded('corrected');
  if (link.suspended) throw new Suspended();
  return link;
}

function visitOf({ recipientId, isConfirmed }: RecipientCaller, request: Visit['request']): Visit {
  const recipient = request.recipients.find(({ id }) => id === recipientId);
  // An edit of a draft replaces its recipients.
  if (!recipient) throw new LinkEnded('corrected');
  return { request, recipient, needsCode: recipient.verification === 'email-code' && !isConfirmed };
}

function asErased(error: unknown): never {
  throw error instanceof Gone ? new LinkEnded('erased') : error;
}
