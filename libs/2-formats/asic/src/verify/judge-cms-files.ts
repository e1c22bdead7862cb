import { judgeCms } from '#cades';
import {
  isIntact,
  joined,
  type JudgedTimestamp,
  judgeTimestamp,
  type Material,
  NO_MATERIAL,
  readCms,
  reportOn,
  type Setting,
  type SignatureEntry,
  signedDataEntry,
  standingAlone,
  type Trust,
  unreadable,
  withReason,
} from '#pki';
import type { Container, NamedFile } from '../container.js';
import { readManifests } from '../manifests/asic-manifest.js';
import type { JudgedFile } from './judged-file.js';
import { type Subject, subjectOf } from './signed-subject.js';

interface Proof extends Subject {
  own: NamedFile;
}

/** An intact timestamp over an archive manifest. */
interface Archive {
  judged: JudgedTimestamp;
  covered: Set<string>;
}

/** Judges the CAdES signatures and the timestamps, each at the time that later ones prove. */
export async function judgeCmsFiles(container: Container, trust: Trust): Promise<JudgedFile[]> {
  const manifests = await readManifests(container);
  const proofsOf = (role: 'cades' | 'timestamp'): Proof[] =>
    container.filesOf(role).map((own) => ({ own, ...subjectOf(own, manifests, container) }));
  const [signatures, timestamps] = [proofsOf('cades'), proofsOf('timestamp')];
  // A timestamp's validation data may be in any file that was raised with it or after it.
  const all = timestamps.length > 0 ? [...signatures, ...timestamps] : [];
  const material = joined(...all.map(({ own }) => materialIn(own)));

  const archives: Archive[] = [];
  const stamped: JudgedFile[] = [];
  // The newest first, since it lists all that the others do, and them too.
  for (const proof of timestamps.toSorted((a, b) => b.files.length - a.files.length)) {
    const { own, direct, manifest, files, reasons } = proof;
    const setting = { ...settingOf(proof, archives, trust), material };
    const judged = direct && (await judgeTimestamp(own.content, direct.content, setting));
    const entry = reportOn(judged ?? { reasons }, trust.now, { kind: 'document-timestamp' });
    stamped.unshift(reportFor(proof, [entry]));
    if (judged?.intact && reasons.length === 0 && /ArchiveManifest/i.test(manifest?.name ?? '')) {
      archives.unshift({ judged, covered: new Set(files.map(({ name }) => name)) });
    }
  }
  const signed: JudgedFile[] = [];
  for (const proof of signatures) {
    signed.push(reportFor(proof, await judgeSigners(proof, settingOf(proof, archives, trust))));
  }
  return [...signed, ...stamped];
}

/** An archive timestamp counts only if it covers the signed files too. */
function settingOf({ own, direct, files }: Proof, archives: Archive[], trust: Trust): Setting {
  const needed = [own, direct ?? own, ...files].map(({ name }) => name);
  const covering = archives
    .filter(({ covered }) => needed.every((name) => covered.has(name)))
    .map(({ judged }) => judged);
  const material = joined(...covering.map((it) => it.material));
  return { ...standingAlone(trust), covering, material };
}

async function judgeSigners(
  { own, direct, reasons }: Proof,
  setting: Setting,
): Promise<SignatureEntry[]> {
  const { now } = setting.trust;
  if (!direct) return [reportOn({ reasons }, now)];
  try {
    return await judgeCms(readCms(own.content), direct.content, setting, direct.name);
  } catch (error) {
    return [reportOn({ reasons: [unreadable(error)] }, now)];
  }
}

/** The entries speak of the manifest, and the report must speak of the files that it lists. */
function reportFor({ own, manifest, files, reasons }: Proof, found: SignatureEntry[]): JudgedFile {
  const signedData = files.map(({ name, content }) => signedDataEntry(name, content));
  const areFilesIntact = isIntact(reasons);
  const entries = found.map((given) => {
    if (given.kind === 'countersignature') return { entry: given, covered: [] };
    const intact = given.intact === false ? false : areFilesIntact && given.intact;
    const level = intact ? given.level : null;
    const entry = reasons.reduce(withReason, { ...given, signedData, intact, level });
    return { entry, covered: files.map(({ name }) => name) };
  });
  return { parts: [own.name, ...(manifest ? [manifest.name] : [])], entries };
}

function materialIn({ content }: NamedFile): Material {
  try {
    return readCms(content).material;
  } catch {
    // Its own entry says that it cannot be read.
    return NO_MATERIAL;
  }
}
