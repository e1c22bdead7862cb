import {
  type Findings,
  joined,
  judgeSignature,
  materialOf,
  reason,
  reportOn,
  type Setting,
  type SignatureEntry,
  type SignedDataEntry,
  signedDataEntry,
  standingAlone,
  type Trust,
  underArchiveTimestamps,
  unreadable,
  type VerificationSubject,
  withReason,
} from '#pki';
import { JadesRejected, tooComplex } from '../jades-rejected.js';
import { validationDataIn } from '../read/components.js';
import { type JadesSignature, readSignature } from '../read/jades-signature.js';
import { JsonReader } from '../read/json.js';
import {
  countersignatureOf,
  type JwsEntry,
  type JwsFile,
  looksLikeJws,
  readJwsFile,
} from '../read/jws-file.js';
import { checkSigner } from './check-signer.js';
import { DataSource } from './data-source.js';
import { timestampsOf } from './timestamps.js';

const MAX_COUNTERSIGNATURES = 100;
const MAX_COUNTERSIGNATURE_DEPTH = 8;
const EXTENSION = /(?<=.)((\.jades)?\.json|\.jws)$/i;

/** Judges each signature of a JWS, in any serialization. */
export async function verifyJades(
  { document, signature, name }: VerificationSubject,
  trust: Trust,
): Promise<Findings> {
  const json = new JsonReader();
  const file = readJwsFile(signature ?? document, json);
  if (!file) {
    if (!signature) return { signatures: [] };
    throw new JadesRejected('damaged', 'The detached signature is JSON, but holds no signature.');
  }
  const enclosedName = name && EXTENSION.test(name) ? name.replace(EXTENSION, '') : null;
  const judge = new JwsJudge(json, signature ? (name ?? null) : enclosedName);
  const signatures = await judge.entriesOf(file, signature && document, standingAlone(trust));
  if (signature || !judge.signed) return { signatures };
  const { content, isEncoded } = judge.signed;
  const enclosed = { name: enclosedName, content };
  // Without base64url a payload need not be smaller than its file, so nesting would have no end.
  const isOpened = isEncoded || !looksLikeJws(content);
  return { signatures, contents: [enclosed], inner: isOpened ? enclosed : undefined };
}

class JwsJudge {
  /** What the first intact signature signs. */
  signed?: { content: Buffer; isEncoded: boolean };
  private countersignatures = 0;
  private readonly described = new Map<Buffer, SignedDataEntry>();

  constructor(
    private readonly json: JsonReader,
    private readonly name: string | null,
  ) {}

  /** Returns an entry for each signature, each followed by its countersignatures. */
  async entriesOf(
    file: JwsFile,
    detached: Buffer | undefined,
    setting: Setting,
    depth = 0,
  ): Promise<SignatureEntry[]> {
    const source = new DataSource(file.payload, detached);
    const entries: SignatureEntry[] = [];
    for (const entry of file.entries) {
      const judged = (): Promise<SignatureEntry[]> => this.judge(entry, source, setting, depth);
      entries.push(...(await orUnreadable(judged, setting, depth)));
    }
    if (!file.hasOtherMembers) return entries;
    const added = reason('content-unsigned', 'The JSON has members that are no part of a JWS.');
    return entries.map((entry) => withReason({ ...entry, coversWholeDocument: false }, added));
  }

  private async judge(
    entry: JwsEntry,
    source: DataSource,
    setting: Setting,
    depth: number,
  ): Promise<SignatureEntry[]> {
    const signature = readSignature(entry, this.json);
    const { certificates, components, isEncoded, value } = signature;
    const data = source.of(signature);
    const materials = [
      { certificates, crls: [], ocspResponses: [] },
      ...components.map((it) => validationDataIn([it])),
    ].map(materialOf);
    const material = joined(...materials);
    const timestamps = timestampsOf(signature, data.stamped, materials);
    const judgement = await judgeSignature(
      {
        ...timestamps,
        material,
        claimedTime: claimedTimeOf(signature),
        check: (pool) => checkSigner(signature, data, pool),
      },
      setting,
    );
    const { content } = data;
    if (depth === 0 && content && judgement.intact) {
      // RFC 7797, section 3. Otherwise two signers would sign different data with one payload.
      if (this.signed && !this.signed.content.equals(content))
        judgement.reasons.push(
          reason('content-unsigned', 'An earlier signature signs other data.'),
        );
      this.signed ??= { content, isEncoded };
    }
    const entries = [
      reportOn(
        isJades(signature) ? judgement : { ...judgement, level: undefined },
        setting.trust.now,
        {
          kind: kindAt(depth),
          signedData: content ? [this.describe(content, depth)] : [],
          coversWholeDocument: depth === 0 && content !== undefined,
        },
      ),
    ];
    for (const [place, component] of components.entries()) {
      if (component.name !== 'cSig') continue;
      this.count(1);
      const inside = await underArchiveTimestamps(
        timestamps.archiveTimestamps.filter((stamp) => stamp.place > place),
        { ...setting, material: joined(material, setting.material) },
      );
      const judged = (): Promise<SignatureEntry[]> =>
        this.entriesOf(
          this.countersignature(component.value, depth),
          value,
          inside.setting,
          depth + 1,
        );
      entries.push(...(await orUnreadable(judged, setting, depth + 1)));
    }
    return entries;
  }

  private countersignature(value: unknown, depth: number): JwsFile {
    if (depth >= MAX_COUNTERSIGNATURE_DEPTH)
      throw tooComplex(`${MAX_COUNTERSIGNATURE_DEPTH} levels of countersignatures`);
    const file = countersignatureOf(value);
    this.count(file.entries.length - 1);
    return file;
  }

  private count(countersignatures: number): void {
    this.countersignatures += countersignatures;
    if (this.countersignatures > MAX_COUNTERSIGNATURES)
      throw tooComplex(`${MAX_COUNTERSIGNATURES} countersignatures`);
  }

  private describe(content: Buffer, depth: number): SignedDataEntry {
    if (!this.described.has(content))
      this.described.set(content, signedDataEntry(depth === 0 ? this.name : null, content));
    return this.described.get(content)!;
  }
}

async function orUnreadable(
  judge: () => Promise<SignatureEntry[]>,
  { trust }: Setting,
  depth: number,
): Promise<SignatureEntry[]> {
  try {
    return await judge();
  } catch (error) {
    if (error instanceof JadesRejected) throw error;
    const found = { kind: kindAt(depth), coversWholeDocument: false };
    return [reportOn({ reasons: [unreadable(error)] }, trust.now, found)];
  }
}

/** A plain JWS has no level. JAdES signs its certificate and a time (ETSI TS 119 182-1, table 1). */
function isJades({ signed }: JadesSignature): boolean {
  const hasAny = (...names: string[]): boolean => names.some((name) => Object.hasOwn(signed, name));
  return hasAny('x5t#S256', 'x5t#o', 'sigX5ts', 'x5c') && hasAny('iat', 'sigT');
}

function kindAt(depth: number): SignatureEntry['kind'] {
  return depth === 0 ? 'signature' : 'countersignature';
}

/** `iat` is in seconds. Signatures from before 2025 have `sigT` instead. */
function claimedTimeOf({ signed: { iat, sigT } }: JadesSignature): Date | undefined {
  const time = new Date(
    typeof iat === 'number' ? iat * 1000 : typeof sigT === 'string' ? sigT : NaN,
  );
  return time.getUTCFullYear() >= 1970 && time.getUTCFullYear() <= 9999 ? time : undefined;
}
