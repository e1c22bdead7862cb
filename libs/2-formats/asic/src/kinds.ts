import { ContainerRejected } from './container-rejected.js';
import { roleOf } from './file-names.js';
import { peekInZip } from './zip/read-zip.js';
import { MIMETYPE } from './zip/write-zip.js';

export const MEDIA_TYPES = {
  asice: 'application/vnd.etsi.asic-e+zip',
  asics: 'application/vnd.etsi.asic-s+zip',
} as const;

/** ASiC-E holds any number of files, and ASiC-S holds one. */
export type Kind = keyof typeof MEDIA_TYPES;

export const SIGNATURE_FORMATS = ['xades', 'cades'] as const;
export type InnerFormat = (typeof SIGNATURE_FORMATS)[number];

const KINDS = new Map<string, Kind>([
  [MEDIA_TYPES.asice, 'asice'],
  [MEDIA_TYPES.asics, 'asics'],
  ['application/vnd.bdoc-1.0', 'asice'],
]);
/** These have signature files too, under rules of their own. */
const OTHER_PACKAGES = /opendocument|epub/;
const FIRST_ENTRY = /^PK.{28}mimetype.{0,100}?(application\/vnd\.etsi\.asic-[es]\+zip)/s;
const SIMPLE_NAMES = /META-INF\/(signature\.p7s|signatures\.xml|timestamp\.tst)/;
const EXTENDED_NAMES = /META-INF\/(asic)?manifest/i;
const DIRECTORY_BYTES = 2048;

/** Undefined for a ZIP that is no container. A container may state its one file's type as its own. */
export async function kindOf(zip: Buffer): Promise<Kind | undefined> {
  const declared = declaredKind(zip);
  if (declared) return declared;
  try {
    const { names, content } = await peekInZip(zip, MIMETYPE, 256);
    const type = content?.toString('latin1').trim() ?? '';
    const isSigned = names.some(roleOf) && !OTHER_PACKAGES.test(type);
    return KINDS.get(type) ?? (isSigned ? apparentKind(zip) : undefined);
  } catch (error) {
    if (error instanceof ContainerRejected) return undefined;
    throw error;
  }
}

/** What a ZIP's first entry says that it is. */
function declaredKind(file: Buffer): Kind | undefined {
  return KINDS.get(FIRST_ENTRY.exec(file.toString('latin1', 0, 200))?.[1] ?? '');
}

/** Without opening the ZIP. One that does not say is told by the names in its directory. */
export function apparentKind(file: Buffer): Kind {
  const end = file.subarray(-DIRECTORY_BYTES).toString('latin1');
  const isSimple = SIMPLE_NAMES.test(end) && !EXTENDED_NAMES.test(end);
  return declaredKind(file) ?? (isSimple ? 'asics' : 'asice');
}
