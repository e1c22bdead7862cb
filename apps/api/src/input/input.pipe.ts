import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import { isObject, type ValidationError } from 'class-validator';
import { type FieldFault, InvalidField, InvalidRequest, NotFound } from '#errors';
import { inAnyCase } from './any-case.js';
import { fieldsOf } from './field.js';
import { Form } from './form-body.js';
import { fromJsonText } from './json-body.js';
import { validate } from './validate.js';

const MAX_FAULTS = 20;
const ID_FORMAT = /^[\w.-]+$/;

/** The static side of an input class. */
export interface InputClass extends Type<object> {
  /** Converts a form to the shape of the JSON body. */
  fromForm?(form: Form): Record<string, unknown>;
  /** Converts a query whose names are not all fields, as in `metadata[key]`. */
  fromQuery?(query: object): Record<string, unknown>;
  /** Chooses the input class for this body, where that depends on one of its fields. */
  variantFor?(body: Record<string, unknown>): InputClass;
  /**
   * In an update, `null` is not treated as an absent field, since ignoring it would hide a mistake.
   */
  isChange?: boolean;
}

/** Turns bodies and queries into validated instances of their input classes. */
export class InputPipe implements PipeTransform {
  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if (type === 'param' && !ID_FORMAT.test(value as string)) throw new NotFound('resource');
    if (type !== 'body' && type !== 'query') return value;

    const declared = metatype as InputClass;
    if (type === 'query') value = declared.fromQuery?.(value as object) ?? value;
    const plain = value instanceof Form ? declared.fromForm?.(value) : (value ?? {});
    if (!isObject<Record<string, unknown>>(plain)) {
      throw new InvalidField('body', 'must be a JSON object');
    }
    const reader = new InputReader();
    const isText = type === 'query' || value instanceof Form;
    const input = reader.read(declared.variantFor?.(plain) ?? declared, plain, '', isText);
    const errors = validate(input);
    const faults = [...reader.faults, ...errors.flatMap((error) => faultsOf(error, ''))];
    if (faults.length > 0) throw new InvalidRequest(faults.slice(0, MAX_FAULTS));
    return input;
  }
}

/** Copies only the declared fields. A document's bytes are passed on without being copied. */
class InputReader {
  readonly faults: FieldFault[] = [];

  read(type: InputClass, plain: object, path: string, isText: boolean): object {
    const fields = fieldsOf(type);
    const input = new type() as Record<string, unknown>;
    for (const [name, given] of Object.entries(plain)) {
      const field = fields.get(name);
      const place = path + name.slice(0, 100);
      if (!field) {
        this.faults.push({ field: place, message: 'is not a known field' });
        continue;
      }
      const value = isText && field.isJsonText ? fromJsonText(given, place) : (given as unknown);
      if (value === null && !field.nullable) {
        if (type.isChange) this.faults.push({ field: place, message: 'must not be null' });
      } else if (field.nested) {
        input[name] = this.readNested(field.nested, value, place, isText);
      } else {
        const spelled = field.choices ? asChoices(field.choices, value) : value;
        input[name] = field.convert ? field.convert(spelled) : spelled;
      }
    }
    return input;
  }

  private readNested(type: InputClass, value: unknown, place: string, isText: boolean): unknown {
    const one = (item: unknown, at: string): unknown =>
      isObject(item) ? this.read(type, item, `${at}.`, isText) : item;
    return Array.isArray(value)
      ? value.map((item, index) => one(item, `${place}.${index}`))
      : one(value, place);
  }
}

function asChoices(choices: readonly unknown[], value: unknown): unknown {
  return Array.isArray(value)
    ? value.map((item) => inAnyCase(choices, item))
    : inAnyCase(choices, value);
}

function faultsOf(error: ValidationError, path: string): FieldFault[] {
  const field = path + error.property;
  const [message] = Object.values(error.constraints ?? {});
  if (message) return [{ field, message }];
  return (error.children ?? []).flatMap((child) => faultsOf(child, `${field}.`));
}
