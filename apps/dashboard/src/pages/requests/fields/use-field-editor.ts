import { type PointerEvent, type RefObject, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { newKey } from '../../../api/new-key.js';
import {
  type Draft,
  type DraftDocument,
  type Edit,
  type Field,
  type FieldType,
  type OwnField,
  type Person,
  signersOf,
} from '../draft/draft.js';
import { clearOf, moved, resized, type Size, SIZES } from './geometry.js';
import { drag, sheetAt, type Spot, spotInView, spotOn } from './pointer.js';

export interface FieldEditor {
  draft: Draft;
  /** The element that holds the pages. */
  desk: RefObject<HTMLDivElement | null>;
  /** Who gets the next field. */
  person: Person;
  choosePerson: (key: string) => void;
  selected: Field | undefined;
  select: (key: string | undefined) => void;
  pagesOf: (field: Field) => Size[];
  /** Adds or replaces the field. */
  put: (field: Field) => void;
  /** Also moves the focus to it. */
  show: (field: Field) => void;
  remove: (field: Field) => void;
  add: (type: FieldType) => void;
  adopt: (document: DraftDocument, fields: OwnField[]) => void;
  dragNew: (event: PointerEvent, type: FieldType) => void;
  dragToMove: (event: PointerEvent, field: Field) => void;
  dragToResize: (event: PointerEvent, field: Field) => void;
}

const MAX_LABEL_LENGTH = 255;

/** A field's name serves if it is plain words, and not if it is like `form[0].f1_01`. */
function labelOf({ label, fieldName }: OwnField): string {
  const words = label ?? (/^[\p{L} ]+$/u.test(fieldName) ? fieldName : '');
  return [...words].slice(0, MAX_LABEL_LENGTH).join('');
}

function ownFieldFor(person: Person, document: DraftDocument, own: OwnField): Field {
  const { fieldName, type, page, x, y, width, height } = own;
  return {
    key: newKey(),
    personKey: person.key,
    documentKey: document.key,
    ...{ fieldName, type, page, x, y, width, height },
    // Few forms mark their signature fields as required.
    required: own.required || type === 'signature',
    label: labelOf(own),
    value: own.value ?? '',
    options: own.options ?? [],
  };
}

function newFieldAt(spot: Spot, type: FieldType, person: Person, key: string): Field {
  const { width, height } = SIZES[type];
  return {
    key,
    personKey: person.key,
    documentKey: spot.documentKey,
    page: spot.page,
    ...moved({ x: spot.x - width / 2, y: spot.y - height / 2, width, height }, spot.size),
    type,
    label: '',
    required: type !== 'checkbox',
    value: '',
    options: [],
  };
}

/** The draft must have a document and a signer. */
export function useFieldEditor(draft: Draft, edit: Edit): FieldEditor {
  const { documents } = draft;
  const desk = useRef<HTMLDivElement>(null);
  const [personKey, choosePerson] = useState<string>();
  const [selectedKey, select] = useState<string>();
  const signers = signersOf(draft);
  const person = signers.find(({ key }) => key === personKey) ?? signers[0]!;

  const focus = (key: string): void => document.getElementById(key)?.focus();
  const sheetOf = ({ currentTarget }: PointerEvent): HTMLElement =>
    currentTarget.closest<HTMLElement>('[data-page]')!;

  function put(field: Field): void {
    select(field.key);
    edit(({ fields }) => {
      const index = fields.findIndex(({ key }) => key === field.key);
      return { fields: index < 0 ? [...fields, field] : fields.with(index, field) };
    });
  }

  function show(field: Field): void {
    flushSync(() => put(field));
    focus(field.key);
    document.getElementById(field.key)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  function remove({ key }: Field): void {
    edit(({ fields }) => ({ fields: fields.filter((field) => field.key !== key) }));
    desk.current?.focus({ preventScroll: true });
  }

  function add(type: FieldType): void {
    const spot = spotInView(desk.current!, documents);
    if (!spot) return;
    const field = newFieldAt(spot, type, person, newKey());
    const others = draft.fields.filter(
      ({ documentKey, page }) => documentKey === spot.documentKey && page === spot.page,
    );
    show({ ...field, ...clearOf(others, field, spot.size) });
  }

  function adopt(document: DraftDocument, own: OwnField[]): void {
    const adopted = own.map((field) => ownFieldFor(person, document, field));
    if (adopted.length === 1) show(adopted[0]!);
    else edit(({ fields }) => ({ fields: [...fields, ...adopted] }));
  }

  function dragNew(event: PointerEvent, type: FieldType): void {
    const key = newKey();
    drag(
      event,
      (at) => {
        const sheet = sheetAt(at);
        if (sheet) put(newFieldAt(spotOn(sheet, at, documents), type, person, key));
      },
      () => focus(key),
    );
  }

  function dragToMove(event: PointerEvent, field: Field): void {
    let sheet = sheetOf(event);
    const grip = spotOn(sheet, event, documents);
    drag(
      event,
      (at) => {
        sheet = sheetAt(at) ?? sheet;
        const { documentKey, page, size, x, y } = spotOn(sheet, at, documents);
        const box = { ...field, x: field.x + x - grip.x, y: field.y + y - grip.y };
        put({ ...field, documentKey, page, ...moved(box, size) });
      },
      () => focus(field.key),
    );
  }

  function dragToResize(event: PointerEvent, field: Field): void {
    event.stopPropagation();
    const sheet = sheetOf(event);
    const grip = spotOn(sheet, event, documents);
    drag(
      event,
      (at) => {
        const { x, y, size } = spotOn(sheet, at, documents);
        const [width, height] = [field.width + x - grip.x, field.height + y - grip.y];
        put({ ...field, ...resized({ ...field, width, height }, size) });
      },
      () => focus(field.key),
    );
  }

  return {
    ...{ draft, desk, person, choosePerson, select },
    selected: draft.fields.find(({ key }) => key === selectedKey),
    pagesOf: ({ documentKey }) => documents.find(({ key }) => key === documentKey)!.pages,
    ...{ put, show, remove, add, adopt, dragNew, dragToMove, dragToResize },
  };
}
