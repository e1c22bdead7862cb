import { DOMParser, type Element as XmlElement, XMLSerializer } from '@xmldom/xmldom';
import { der, Element, Tag } from '#pki';

/** Gives a whole number below its argument. */
export type Dice = (sides: number) => number;

export const pick = <Item>(dice: Dice, items: readonly Item[]) => items[dice(items.length)]!;

const TAGS = [0, 1, 2, 3, 4, 5, 6, 0x0c, 0x17, 0x18, 0x1f, 0x24, 0x30, 0x31, 0x80, 0xa0, 0xa1];
const LENGTHS = ['80', '81', '84ffffffff', '887fffffffffffffff', 'ff', '00', '7f'];
const CONSTRUCTED = 0x20;

/** Changes one value, at any depth, and keeps the lengths around it right. */
export function mutatedBer(file: Buffer, dice: Dice): Buffer {
  const places: { element: Element; put: (bytes: Buffer) => Buffer }[] = [];
  function visit(element: Element, put: (bytes: Buffer) => Buffer) {
    places.push({ element, put });
    const parts = partsOf(element);
    for (const part of parts) {
      visit(part, (bytes) =>
        put(der(element.tag, ...parts.map((it) => (it === part ? bytes : it.encoded)))),
      );
    }
  }
  visit(Element.parse(file), (bytes) => bytes);
  const { element, put } = pick(dice, places);
  const { encoded, tag } = element;
  const noise = () => Buffer.from(Array.from({ length: dice(20) }, () => dice(256)));
  const changes = [
    () => Buffer.alloc(0),
    () => Buffer.concat([encoded, encoded]),
    () => pick(dice, places).element.encoded,
    () => der(tag),
    () => der(tag, noise()),
    () => der(pick(dice, TAGS), encoded),
    () => Buffer.from([pick(dice, TAGS), ...encoded.subarray(1)]),
    () => Buffer.concat([Buffer.from([tag]), Buffer.from(pick(dice, LENGTHS), 'hex'), encoded]),
    () => encoded.subarray(0, dice(encoded.length)),
    () => {
      const copy = Buffer.from(encoded);
      copy[dice(copy.length)]! ^= 1 + dice(255);
      return copy;
    },
  ];
  return put(pick(dice, changes)());
}

/** Octet strings hold further structures, such as a timestamp's content or an extension. */
function partsOf(element: Element): Element[] {
  if (element.tag & CONSTRUCTED) return element.children;
  if (element.tag !== Tag.octetString || element.bytes[0] !== Tag.sequence) return [];
  try {
    return [Element.parse(element.bytes)];
  } catch {
    return [];
  }
}

const TEXTS = ['', ' ', '#', '%', '#%', '=', 'AAAA', '-1', '1e999', '__proto__', '#xpointer(/)'];
const NAMES = `ArchiveTimeStamp SignatureTimeStamp SigAndRefsTimeStamp RefsOnlyTimeStamp Include
  HashDataInfo AllDataObjectsTimeStamp IndividualDataObjectsTimeStamp CounterSignature Manifest
  Object Reference Signature SigningCertificate TimeStampValidationData Transforms`.split(/\s+/);
const VERSIONS = ['1.1.1', '1.2.2', '1.3.2', '1.4.1'].map(
  (it) => `http://uri.etsi.org/01903/v${it}#`,
);

/** Changes up to three elements. The result is well-formed. */
export function mutatedXml(file: Buffer, dice: Dice): Buffer {
  const document = new DOMParser().parseFromString(String(file).trim(), 'text/xml');
  const all = [...document.documentElement!.getElementsByTagName('*')];
  const attributes = all.flatMap((it) => [...it.attributes]).filter((it) => !it.namespaceURI);
  const ids = attributes.filter(({ name }) => name === 'Id').map(({ value }) => `#${value}`);
  const changes: ((element: XmlElement) => unknown)[] = [
    (it) => it.parentNode?.removeChild(it),
    (it) => it.parentNode?.insertBefore(it.cloneNode(true), it),
    (it) => it.appendChild(pick(dice, all).cloneNode(true)),
    (it) => (it.textContent = pick(dice, TEXTS)),
    (it) => it.setAttribute(pick(dice, ['URI', 'uri', 'Id']), pick(dice, [...TEXTS, ...ids])),
    () => {
      const { ownerElement, name } = pick(dice, attributes);
      ownerElement?.setAttribute(
        name,
        pick(dice, [...TEXTS, ...ids, pick(dice, attributes).value]),
      );
    },
    () => {
      const { ownerElement, name } = pick(dice, attributes);
      ownerElement?.removeAttribute(name);
    },
    (it) => {
      const namespace = pick(dice, [it.namespaceURI, pick(dice, VERSIONS)]);
      const renamed = document.createElementNS(namespace, pick(dice, NAMES));
      for (const child of [...it.childNodes]) renamed.appendChild(child);
      it.parentNode?.replaceChild(renamed, it);
    },
    () => {
      const holders = all.filter(
        (it) =>
          /Certificate$|^Encapsulated/.test(it.localName!) &&
          /^MI[A-Za-z\d+/=\s]+$/.test(it.firstChild?.nodeValue ?? ''),
      );
      const holder = pick(dice, holders) as XmlElement | undefined;
      if (!holder || changed.has(holder)) return;
      changed.add(holder);
      const bytes = Buffer.from(holder.firstChild!.nodeValue!, 'base64');
      holder.textContent = mutatedBer(bytes, dice).toString('base64');
    },
  ];
  const changed = new Set<XmlElement>();
  for (let left = dice(3); left >= 0; left--) pick(dice, changes)(pick(dice, all));
  return Buffer.from(new XMLSerializer().serializeToString(document));
}

const AXES = `ancestor ancestor-or-self attribute child descendant descendant-or-self following
  following-sibling namespace parent preceding preceding-sibling self`.split(/\s+/);
const NODE_TESTS = ['*', 'node()', 'text()', 'comment()', 'ds:Signature', 'ds:*', 'no:such', 'sum'];
const VALUES = ['/', '.', '..', 'here()', "id('p')", "id('')", '1', '-1e9', "'a)'", '$x', 'last()'];
const FUNCTIONS = `not count string id concat substring translate name lang sum here
  local-name namespace-uri number document`.split(/\s+/);
const OPERATORS = ['|', '/', '//', '=', '>', ' and ', ' or ', ' div ', ' mod ', ',', ')', ']', '"'];

/** Mostly an expression that can be parsed, though its types may not fit. */
export function anyXPath(dice: Dice, depth = 3): string {
  const inner = () => anyXPath(dice, depth - 1);
  const step = () => `${pick(dice, ['', '/', '//'])}${pick(dice, AXES)}::${pick(dice, NODE_TESTS)}`;
  const leaves = [step, step, () => pick(dice, VALUES)];
  const branches = [
    () => `${step()}[${inner()}]`,
    () => `(${inner()})/${step().replace(/^\/+/, '')}`,
    () => inner() + pick(dice, OPERATORS) + inner(),
    () =>
      `${pick(dice, FUNCTIONS)}(${Array.from({ length: pick(dice, [0, 1, 1, 1, 2, 3]) }, inner).join()})`,
  ];
  return pick(dice, depth > 0 ? [step, ...branches] : leaves)();
}
