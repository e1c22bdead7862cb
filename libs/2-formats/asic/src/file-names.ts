import { fitsXml } from '#xml';
import { MIMETYPE } from './zip/write-zip.js';

/** The files that prove something, by ETSI EN 319 162-1. BDOC 1.0 has `signature0.xml`. */
const ROLES = {
  xades: /^META-INF\/[^/]*signature[^/]*\.xml$/i,
  cades: /^META-INF\/[^/]*signature[^/]*\.p7s$/i,
  timestamp: /^META-INF\/[^/]*timestamp[^/]*\.tst$/i,
  manifest: /^META-INF\/[^/]*ASiC(Archive)?Manifest[^/]*\.xml$/i,
};
export type Role = keyof typeof ROLES;

export const FILE_LIST = 'META-INF/manifest.xml';
export const ARCHIVE_MANIFEST = 'META-INF/ASiCArchiveManifest.xml';

export function roleOf(name: string): Role | undefined {
  if (!name.startsWith('META-INF/') || name.length > 255) return undefined;
  return (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].test(name));
}

export function isDataFile(name: string): boolean {
  return name !== MIMETYPE && !name.startsWith('META-INF/');
}

/** Why a document cannot have this name in a container. The message continues the field's name. */
export function faultOfName(name: string): string | undefined {
  if (/^(mimetype|META-INF)(\/|$)/i.test(name)) return 'is a name that the container itself uses';
  if (/[\\\p{Cc}]/u.test(name) || !fitsXml(name)) {
    return 'must have no backslash and no control character';
  }
  const isRelative = !/^[a-z]:/i.test(name) && name.split('/').every((it) => !/^\.{0,2}$/.test(it));
  return isRelative ? undefined : 'must be a file name, or a path inside the container';
}

/** A single document's name is any text, so it is made to fit. */
export function entryNameFor(documentName = ''): string {
  const name = documentName
    .split(/[/\\]/)
    .at(-1)!
    .replace(/\p{Cc}/gu, '_');
  return [name, name && `_${name}`].find((it) => !faultOfName(it)) ?? 'document';
}

export function uriOf(name: string): string {
  return name.split('/').map(encodeURIComponent).join('/');
}

export function numbered(stem: string, extension: string): (number: number) => string {
  return (number) => `META-INF/${stem}${String(number).padStart(3, '0')}${extension}`;
}
