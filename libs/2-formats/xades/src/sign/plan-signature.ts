import { createHash } from 'node:crypto';
import type { Content, TaskContext } from '#pki';
import {
  canonicalize,
  DSIG,
  EXCLUSIVE,
  fillSlot,
  INCLUSIVE,
  less,
  looksLikeXml,
  SignatureFault,
  type Slot,
  slotBesideRoot,
  slotIn,
  sourceText,
  subtreeOf,
  tag,
  Transform,
  wholeOf,
  withXml,
  type XmlDocument,
  type XmlElement,
  XmlRejected,
} from '#xml';
import { signatureAround } from '../namespaces.js';
import { describedName, readXades } from '../read/xades-signature.js';
import { checkStillValid } from './keep-valid.js';
import { type Profile, type ProfileName, PROFILES } from './profiles.js';
import { ANY_FILE, type DataReference, EXCLUSIVE_TRANSFORM, transform } from './references.js';
import { UBL_NAMESPACES, UBL_TRANSFORM, ublContainerIn, ublSlot } from './ubl-place.js';
import { newId } from './write-signature.js';

/** In base64, with room for signatures, it must stay below the largest XML that is verified. */
const MAX_ENCLOSED_MIB = 64;
const XML = 'text/xml';

/** Leaves out every signature, so that others can be added beside this one. */
const WITHOUT_SIGNATURES = transform(
  Transform.filter2,
  tag(
    'filter:XPath',
    { 'xmlns:filter': Transform.filter2, Filter: 'subtract' },
    '/descendant::ds:Signature',
  ),
);

/** Where a new signature goes in an XML file, and what it signs there. */
export interface Plan {
  slot: Slot;
  references: DataReference[];
  namespaces?: Record<string, string>;
}

export function planEnveloped(
  content: Content,
  { hash, profile }: { hash: string; profile?: ProfileName },
  { quick }: TaskContext,
): Promise<Plan> {
  return withXml(
    content.whole(),
    (document) => {
      if (profile) return planByProfile(document, PROFILES[profile], hash);
      const plan = planBeside(document, hash);
      if (plan) return plan;
      if (document.root.is(DSIG, 'Signature')) {
        throw new XmlRejected(
          'changes-forbidden',
          'The file is a signature, and encloses no data to sign.',
        );
      }
      const slot = slotIn(document.root, 'last');
      if (document.signatures.length > 0) tryOut(document, slot);
      return {
        slot,
        references: [wholeDocument(document, document.signatures, WITHOUT_SIGNATURES, hash)],
      };
    },
    { quick },
  );
}

/** Returns a plan if the file is itself an enveloping signature. Any other file is to be enclosed. */
export async function planEnveloping(
  content: Content,
  { hash }: { hash: string },
  { quick }: TaskContext,
): Promise<Plan | undefined> {
  const head = content.pieces?.pieceAt(0).bytes ?? content.whole();
  const size = content.pieces?.size ?? head.length;
  const start = sourceText(head.subarray(0, 4096));
  const isSignature =
    /^[^<]*(<\?[^>]*>\s*)?<([\w.-]+:)?Signatures?[\s>]/.test(start) &&
    start.includes(DSIG) &&
    looksLikeXml(content.whole());
  const plan = isSignature
    ? await withXml(content.whole(), (it) => planBeside(it, hash), { quick })
    : undefined;
  if (!plan && size > MAX_ENCLOSED_MIB * 2 ** 20) {
    throw new XmlRejected(
      'too-complex',
      `An XML signature can enclose ${MAX_ENCLOSED_MIB} MiB. Use a detached signature instead.`,
    );
  }
  return plan;
}

function planByProfile(document: XmlDocument, profile: Profile, hash: string): Plan {
  const { root, signatures } = document;
  if (!profile.isRoot(root)) {
    throw new XmlRejected(
      'profile-mismatch',
      `The XML is not ${profile.title}, as the profile demands.`,
    );
  }
  if (profile.place === 'ubl-extension') {
    const slot = ublSlot(root);
    // The extension around the container is signed too.
    const after = tryOut(document, slot);
    const references = [wholeDocument(after, [ublContainerIn(after.root)!], UBL_TRANSFORM, hash)];
    return { slot, references, namespaces: UBL_NAMESPACES };
  }
  if (signatures.length > 0) {
    throw new XmlRejected(
      'changes-forbidden',
      `The XML is signed already, and ${profile.title} takes one signature.`,
    );
  }
  return {
    slot: slotIn(root, 'last'),
    references: [wholeDocument(document, [], transform(Transform.enveloped), hash)],
  };
}

/** For a file of enveloping signatures: a further one over the same data, under a common root. */
function planBeside(document: XmlDocument, hash: string): Plan | undefined {
  const { root } = document;
  const signatures = root.is('', 'Signatures') ? root.children : [root];
  if (!signatures.every((it) => it.is(DSIG, 'Signature'))) return undefined;
  const references = new Map(
    signatures.flatMap((it) => enclosedIn(it, hash)).map((it) => [it.uri, it]),
  );
  if (references.size === 0) return undefined;
  const slot = signatures[0] === root ? slotBesideRoot(root, 'Signatures') : slotIn(root, 'last');
  tryOut(document, slot);
  return { slot, references: [...references.values()] };
}

function enclosedIn(signature: XmlElement, hash: string): DataReference[] {
  try {
    const { data: references, signed } = readXades(signature);
    return references.flatMap(({ element, target, isBase64 }) => {
      const uri = element.attribute('URI')!;
      if (!target || !signatureAround(target) || uri.includes('(')) return [];
      const isFile = isBase64 && target.children.length === 0;
      const data = isFile
        ? Buffer.from(target.text, 'base64')
        : canonicalize(subtreeOf(target), EXCLUSIVE);
      return {
        uri,
        digest: createHash(hash).update(data).digest(),
        transforms: isFile ? transform(Transform.base64) : EXCLUSIVE_TRANSFORM,
        mimeType: isFile ? (target.attribute('MimeType') ?? ANY_FILE) : XML,
        description: describedName(element, signed),
      };
    });
  } catch (error) {
    if (error instanceof SignatureFault) return [];
    throw error;
  }
}

/** Returns the document with an empty signature in the slot, if that breaks no earlier one. */
function tryOut(document: XmlDocument, slot: Slot): XmlDocument {
  const id = newId();
  const after = document.parseOther(
    fillSlot(document.file, slot, tag('ds:Signature', { 'xmlns:ds': DSIG, Id: id })),
  );
  checkStillValid(document, after, after.byId(id));
  return after;
}

/** The inclusive form also signs the prefixes that only text or attribute values use. */
function wholeDocument(
  document: XmlDocument,
  leftOut: XmlElement[],
  filter: string,
  hash: string,
): DataReference {
  const nodes = less(
    wholeOf(document, false),
    leftOut.map(({ node }) => node),
  );
  const digest = createHash(hash).update(canonicalize(nodes, INCLUSIVE)).digest();
  return { uri: '', digest, transforms: filter + transform(Transform.inclusive), mimeType: XML };
}
