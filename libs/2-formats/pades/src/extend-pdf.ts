import { BudgetExceeded, type FoundSignature, inspectSignatures } from '#pdf';
import {
  type Content,
  enclosedData,
  type ExtendingFile,
  Oid,
  readCms,
  type TaskContext,
  unitedData,
  type ValidationData,
} from '#pki';
import { appendTimestamp } from './append-timestamp.js';
import { addDataRevision } from './tasks.js';
import { covers } from './verify-pdf.js';

interface Standing {
  signatures: {
    /** Its own first timestamp, or else the first document timestamp over it. */
    token?: Buffer;
    signers: Buffer[];
  }[];
  /** Of the last document timestamp. */
  newestToken?: Buffer;
  known: ValidationData;
}

/** The revisions up to a new timestamp, and its token, in base64. No revision comes out the same twice. */
interface State {
  tail: string;
  token: string;
  isArchived: boolean;
}

/**
 * Returns the revisions that take a PDF's signatures to the level. A signature's own bytes cannot
 * change, so one without a timestamp gets a document timestamp (ETSI EN 319 142-1, table 1).
 */
export async function extendPdf(extending: ExtendingFile): Promise<Buffer> {
  const { level, document, timestamp, password } = extending;
  const { signatures, newestToken, known } = await document.run(standingOfPdf, { password });
  const state = extending.state as State | undefined;
  const keptToken = state && Buffer.from(state.token, 'base64');
  let tail: Buffer = Buffer.from(state?.tail ?? '', 'base64');
  const addData = async (data: ValidationData): Promise<void> => {
    const input = { password, data, isSigned: tail.length > 0 };
    tail = Buffer.concat([tail, await document.run(addDataRevision, input, tail)]);
  };
  const stamping = { document, timestamp, password, digestAlgorithm: 'SHA-256' as const };
  const addTimestamp = async (isArchived: boolean, earlier?: Buffer): Promise<Buffer> => {
    const { token, tail: stamped } = await appendTimestamp(tail, stamping, earlier);
    tail = stamped;
    extending.checkpoint?.((): State => ({
      tail: stamped.toString('base64'),
      token: token.toString('base64'),
      isArchived,
    }));
    return token;
  };

  if (state?.isArchived) {
    await addData(await extending.timestampData(keptToken!));
    return tail;
  }
  let added: Buffer | undefined = keptToken;
  if (!added && signatures.some(({ token }) => !token)) {
    if (level !== 'T') {
      // pyHanko looks for a signer's data only under the first document timestamp. Validators that
      // want it to be newer than that timestamp get it again below.
      const signers = signatures.flatMap((it) => it.signers);
      await addData(await extending.signerData!(signers, known));
    }
    added = await addTimestamp(false);
  }
  if (level === 'T') return tail;

  const all: ValidationData[] = [];
  for (const { token, signers } of signatures) {
    all.push(await extending.signatureData(token ?? added!, signers, known));
  }
  if (newestToken && level === 'LTA') all.push(await extending.timestampData(newestToken, known));
  const data = unitedData(all);
  await addData(data);
  if (level === 'LT') return tail;

  // An authority may sign each timestamp with a different one of its certificates.
  await addData(await extending.timestampData(await addTimestamp(true, added), data));
  return tail;
}

export function standingOfPdf(
  content: Content,
  { password }: { password?: string },
  { quick }: TaskContext,
): Standing {
  if (quick) throw new BudgetExceeded();
  const all = inspectSignatures(content.whole(), { password });
  const timestamps = all.filter(({ kind }) => kind === 'document-timestamp');
  const read = all
    .filter(({ kind }) => kind === 'signature')
    .map((found) => ({ found, cms: readCms(found.contents) }));
  const inSignatures = read.map(({ cms }) => enclosedData(cms, cms.signers));
  return {
    signatures: read.map(({ found, cms }, index) => {
      const own = cms.signers[0]!.unsignedAttribute(Oid.signatureTimestamp)[0]?.received;
      return {
        token: own ?? tokenOf(timestamps.find((it) => covers(it, found))),
        signers: [...inSignatures[index]!.certificates, ...found.securityStore.certificates],
      };
    }),
    newestToken: tokenOf(timestamps.at(-1)),
    known: unitedData([all[0]!.securityStore, ...inSignatures]),
  };
}

/** Without its padding. */
function tokenOf(timestamp: FoundSignature | undefined): Buffer | undefined {
  return timestamp?.contents.subarray(0, readCms(timestamp.contents).size);
}
