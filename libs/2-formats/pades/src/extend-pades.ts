import type { PreparedSignature } from '#pdf';
import {
  digestAlgorithmOf,
  extendCms,
  type Extending,
  missingFrom,
  splitCms,
  type ValidationData,
} from '#pki';
import { appendTimestamp } from './append-timestamp.js';
import { coveredParts, embedCms } from './embed-cms.js';
import type { RequestedOptions } from './pades-options.js';
import { addDataRevision } from './tasks.js';

/** A signature at level B, while it waits for a higher one. Bytes are in base64. */
export interface PadesState {
  cms: string;
  /**
   * The exact revision that the CMS signs. If it `isCut`, it lacks the room for the CMS, which is
   * most of its bytes. Release 0.1.0 stored it whole.
   */
  pdf: Omit<PreparedSignature, 'tail'> & { tail: string; isCut?: true };
  /** Once there is an archive timestamp: its token, and all revisions up to its own. */
  archived?: { token: string; tail: string };
}

export function stateOf(revision: PreparedSignature, cms: Buffer): PadesState {
  const { contentsOffset, contentsLength } = revision;
  const tail = Buffer.concat(coveredParts(revision)).toString('base64');
  return {
    cms: cms.toString('base64'),
    pdf: { tail, contentsOffset, contentsLength, isCut: true },
  };
}

function revisionOf({ pdf }: PadesState): PreparedSignature {
  const stored = Buffer.from(pdf.tail, 'base64');
  if (!pdf.isCut) return { ...pdf, tail: stored };
  const [before, after] = coveredParts({ ...pdf, tail: stored, contentsLength: 0 });
  return { ...pdf, tail: Buffer.concat([before!, Buffer.alloc(pdf.contentsLength), after!]) };
}

/** Returns all the revisions that follow the document in the signed file. */
export async function extendPades(
  state: PadesState,
  extending: Extending<RequestedOptions>,
): Promise<Buffer> {
  const {
    level,
    document,
    timestamp,
    options: { password },
  } = extending;
  let tail: Buffer;
  const withData = async (data: ValidationData): Promise<Buffer> =>
    Buffer.concat([tail, await document.run(addDataRevision, { password, data }, tail)]);
  if (state.archived) {
    tail = Buffer.from(state.archived.tail, 'base64');
    return withData(await extending.timestampData(Buffer.from(state.archived.token, 'base64')));
  }

  const { cms, token, data } = await extendCms(Buffer.from(state.cms, 'base64'), extending);
  tail = embedCms(revisionOf(state), cms);
  if (!data) return tail;

  tail = await withData(data);
  if (level === 'LT') return tail;

  const digestAlgorithm = digestAlgorithmOf(splitCms(cms));
  const stamping = { document, timestamp, password, digestAlgorithm };
  const archive = await appendTimestamp(tail, stamping, token);
  tail = archive.tail;
  extending.checkpoint(() => ({
    ...state,
    archived: { token: archive.token.toString('base64'), tail: archive.tail.toString('base64') },
  }));
  // An authority may sign each timestamp with a different one of its certificates.
  const tokenData = await extending.timestampData(archive.token, data);
  return holdsAll(data, tokenData) ? tail : withData(tokenData);
}

function holdsAll(data: ValidationData, other: ValidationData): boolean {
  return (['certificates', 'ocspResponses', 'crls'] as const).every(
    (kind) => missingFrom(data[kind], other[kind]).length === 0,
  );
}
