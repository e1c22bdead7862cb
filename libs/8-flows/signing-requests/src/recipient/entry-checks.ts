import { Injectable } from '@nestjs/common';
import { formatBytes, MIB, readPackageFile } from '#data';
import { type FieldFault, InvalidField, InvalidRequest } from '#errors';
import { Deadline } from '#lifecycle';
import { checkValues, type WrittenValue } from '#pades';
import { type FieldValue, isLightText, isMark } from '#pdf';
import { kindFault, PictureFile, Pictures } from '#pictures';
import { PdfTasks } from '../sender/pdf-tasks.js';
import type { StoredField, StoredRecipient } from '../store/stored-request.js';

const MAX_FAULTS = 20;
/** Of one person's different pictures, after scaling. */
const MAX_PICTURE_BYTES = 8 * MIB;
/** How long pictures may wait for their turns. The rest of a request's time is for its commit. */
const WAIT_MS = 15_000;
/** Laying out more characters than this takes longer than the event loop can spare. */
const LIGHT_CHARACTERS = 2000;

/** By field id. An image has been decoded to a `PictureFile`. */
export type EnteredValues = Record<string, unknown>;

/** `undefined` leaves the field empty. */
type Entry = string | boolean | PictureFile | undefined;

/** Refuses every value that could not be written into the document later. */
@Injectable()
export class EntryChecks {
  constructor(
    private readonly pictures: Pictures,
    private readonly tasks: PdfTasks,
  ) {}

  async check(
    { organizationId, form: { fields } }: StoredRecipient,
    entered: EnteredValues,
  ): Promise<{ values: Record<string, FieldValue>; pictures: string[] }> {
    const startBy = Deadline.in(WAIT_MS);
    const ids = new Set(fields.map(({ id }) => id));
    const faults = Object.keys(entered)
      .filter((id) => !ids.has(id))
      .map((id) => faultAt(id.slice(0, 100), 'is not one of your fields'));
    const written: (WrittenValue & { id: string })[] = [];
    const drawn = new Map<PictureFile, StoredField[]>();
    for (const field of fields) {
      const { entry, fault } = read(field, entered[field.id]);
      if (fault) faults.push(faultAt(field.id, fault));
      else if (entry instanceof PictureFile) drawn.set(entry, [...(drawn.get(entry) ?? []), field]);
      else if (entry !== undefined) written.push({ ...field, value: entry });
    }
    (await this.faultsOf(organizationId, written)).forEach((fault, at) => {
      if (fault)
        faults.push(faultAt(written[at]!.id, `is not accepted. ${fault.replace(/\.$/, '')}`));
    });
    if (faults.length > 0) throw new InvalidRequest(faults.slice(0, MAX_FAULTS));

    const marks = [...drawn.values()].flatMap((users, picture) =>
      users.map(({ id }) => ({ id, value: { picture } })),
    );
    return {
      values: Object.fromEntries([...written, ...marks].map(({ id, value }) => [id, value])),
      pictures: await this.scale(organizationId, drawn, startBy),
    };
  }

  private async faultsOf(
    organizationId: string,
    values: WrittenValue[],
  ): Promise<(string | undefined)[]> {
    const text = values.map(({ value }) => value).join('');
    return text.length <= LIGHT_CHARACTERS && isLightText(text)
      ? checkValues(undefined, values, { font: readPackageFile })
      : this.tasks.alone(organizationId, checkValues, values);
  }

  /** Each picture is scaled once, to the largest of its fields. */
  private async scale(
    organizationId: string,
    drawn: Map<PictureFile, StoredField[]>,
    startBy: Deadline,
  ): Promise<string[]> {
    const pictures: string[] = [];
    let bytes = 0;
    for (const [file, fields] of drawn) {
      const field = `values.${fields[0]!.id}`;
      const packed = await this.pictures.prepare({ organizationId, field, startBy }, file, {
        width: Math.max(...fields.map(({ planned }) => planned.width)),
        height: Math.max(...fields.map(({ planned }) => planned.height)),
      });
      if ((bytes += packed.length) > MAX_PICTURE_BYTES) {
        const limit = formatBytes(MAX_PICTURE_BYTES);
        throw new InvalidField(field, `takes the different images past ${limit}, after scaling`);
      }
      pictures.push(packed.toString('base64'));
    }
    return pictures;
  }
}

function faultAt(id: string, message: string): FieldFault {
  return { field: `values.${id}`, message };
}

/** A field that is left out keeps its preset value. Nobody presets another's signature. */
function read(field: StoredField, given: unknown): { entry?: Entry; fault?: string } {
  const { planned, required } = field;
  const found = isMark(planned) ? readMark(given) : { entry: given ?? field.value ?? undefined };
  if ('fault' in found) return found;
  const { entry } = found;
  if (entry === undefined || (typeof entry === 'string' && entry.trim() === '')) {
    return required ? { fault: 'is required' } : {};
  }
  if (planned.type === 'checkbox') {
    if (typeof entry !== 'boolean') return { fault: 'must be true or false' };
    return required && !entry ? { fault: 'must be ticked' } : { entry };
  }
  if (isMark(planned) && entry instanceof PictureFile) return { entry };
  if (typeof entry !== 'string') return { fault: 'must be text' };
  const isStorable = !/[\0\p{Surrogate}]/u.test(entry);
  return isStorable ? { entry } : { fault: 'must not hold a NUL or half of a surrogate pair' };
}

function readMark(given: unknown): { entry: unknown } | { fault: string } {
  if (given === undefined || given === null) return { entry: undefined };
  const parts = typeof given === 'object' ? Object.entries(given) : [];
  const [[key, value] = [], ...others] = parts.filter(([, part]) => part !== null);
  if (others.length > 0 || (key !== 'text' && key !== 'image')) {
    return { fault: 'must be an object with either text or image' };
  }
  if (key === 'text') return { entry: value };
  if (!(value instanceof PictureFile)) return { fault: 'must have its image in base64' };
  const fault = kindFault(value.bytes);
  return fault ? { fault: `cannot be drawn. ${fault}` } : { entry: value };
}
