import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { Submitter } from '#accounts';
import { bulkTurns, MIB } from '#data';
import { Blobs, type ContentWriter, Documents, MAX_DOCUMENT_BYTES } from '#documents';
import { InvalidField, TooLarge } from '#errors';
import { BUNDLING_FORMAT } from '#formats';
import { type Intake, takeIn } from './document-intake.js';
import type { BundledDocument } from './signature-request.js';

const KEPT_BYTES = MIB;

interface Member {
  name: string;
  size: number;
  slices: () => AsyncIterable<Buffer>;
}

export interface Bundle {
  members: Intake[];
  reference: string | undefined;
}

export function takeInBundle(documents: BundledDocument[], reference?: string): Bundle {
  const members = documents.map((document, index) => {
    const field = `documents.${index}`;
    if ((document.content === undefined) === (document.id === undefined)) {
      throw new InvalidField(field, 'must have either content or id');
    }
    return takeIn(document, field);
  });
  return { members, reference };
}

/** Makes one document of several that are signed together. It is named after the first. */
@Injectable()
export class Bundles {
  constructor(
    private readonly blobs: Blobs,
    private readonly uploads: Documents,
  ) {}

  /** What `use` has not committed is deleted afterwards. */
  async pack<Result>(
    caller: Submitter,
    { members: intakes, reference }: Bundle,
    use: (intake: Intake) => Promise<Result>,
  ): Promise<Result> {
    const members = await this.membersOf(caller, intakes);
    const { name } = members[0]!;
    // One document may be a signed container already, which must not go into another.
    if (members.length === 1 && !name.includes('/')) {
      return use({ ...intakes[0]!, name, reference, isBundle: true });
    }
    const writer = this.blobs.receive(caller.organization.id);
    try {
      await write(caller.organization.id, members, writer);
      const content = await writer.end(KEPT_BYTES);
      await writer.stored();
      const document = { name: name.split('/').at(-1), reference, content };
      return await use({ ...takeIn(document, 'documents'), isBundle: true });
    } finally {
      await writer.discard();
    }
  }

  private async membersOf(caller: Submitter, intakes: Intake[]): Promise<Member[]> {
    const members = new Map<string, Member>();
    for (const [index, intake] of intakes.entries()) {
      const field = `documents.${index}`;
      const member = await this.memberOf(caller, intake);
      const { name, size } = member;
      // Some file systems ignore differences of case and of Unicode normalization.
      const folded = name.normalize().toLowerCase();
      const fault = name ? BUNDLING_FORMAT.bundling!.faultOfName(name) : 'is required';
      if (fault) throw new InvalidField(`${field}.name`, fault);
      if (members.has(folded)) {
        throw new InvalidField(`${field}.name`, 'is also that of another document');
      }
      if (size === 0) throw new InvalidField(`${field}.content`, 'is empty');
      members.set(folded, member);
    }
    const all = [...members.values()];
    if (all.reduce((sum, { size }) => sum + size, 0) > MAX_DOCUMENT_BYTES) {
      throw new TooLarge('the documents of one container', MAX_DOCUMENT_BYTES);
    }
    return all;
  }

  private async memberOf(caller: Submitter, { name, content, id }: Intake): Promise<Member> {
    const { blobs } = this;
    if (content)
      return { name: name ?? '', size: content.size, slices: () => blobs.slicesOf(content) };
    const upload = await this.uploads.stored(caller.workspace.id, id!);
    return {
      name: name ?? upload.name ?? '',
      size: upload.size,
      async *slices() {
        yield* (await blobs.open(caller.organization.id, upload.blobId)).slices();
      },
    };
  }
}

async function write(organizationId: string, members: Member[], to: ContentWriter): Promise<void> {
  const files = members.map(({ name, slices }) => ({
    name,
    open: () => Readable.from(slices(), { objectMode: false, highWaterMark: 0 }),
  }));
  for await (const piece of BUNDLING_FORMAT.bundling!.pack(files)) {
    if (to.size > KEPT_BYTES) await bulkTurns.next(organizationId);
    await to.write(piece);
  }
}
