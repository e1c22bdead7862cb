import { STATUS_CODES } from 'node:http';
import { ApiResponse } from '@nestjs/swagger';
import { z } from 'zod';
import { ERROR_CODES, type ErrorName, type ErrorReport } from '#errors';
import type { ErrorBody } from '#http-server';

const components = z.registry<{ id: string }>();

/**
 * Names a schema in the OpenAPI document. Given a type, the compiler checks the schema against it.
 */
export function component<Type>(id: string, schema: z.ZodType<Type>): z.ZodType<Type> {
  components.add(schema, { id });
  return schema;
}

export function pageOf(item: z.ZodType): z.ZodType {
  const page = z.object({ data: z.array(item), nextCursor: z.string().nullable() });
  return component(`${components.get(item)?.id}Page`, page);
}

const errorFields = {
  code: z.int(),
  name: z.enum(Object.keys(ERROR_CODES) as ErrorName[]),
  message: z.string(),
  details: z.record(z.string(), z.unknown()),
};
export const ErrorReportSchema = component<ErrorReport>('ErrorReport', z.object(errorFields));
export const ErrorSchema = component<ErrorBody>(
  'Error',
  z.object({ error: z.string(), ...errorFields, requestId: z.string() }),
);

/**
 * Responses by status. The usual one has the lowest. `file` is a download, and `null` is no body.
 */
export type Answers = Record<number, z.ZodType | 'file' | null>;

export function describeAnswers(answers: Answers): MethodDecorator[] {
  return Object.entries(answers).map(([status, answer]) =>
    ApiResponse({
      status: Number(status),
      description: answer === 'file' ? 'The file.' : `${STATUS_CODES[status]}.`,
      ...(answer === 'file'
        ? { content: { '*/*': { schema: { type: 'string', format: 'binary' } } } }
        : answer && { content: { 'application/json': { schema: referenceTo(answer) } } }),
    }),
  );
}

export function referenceTo(schema: z.ZodType): { $ref: string } {
  return { $ref: uri(components.get(schema)?.id as string) };
}

export function componentSchemas(): Record<string, object> {
  const { schemas } = z.toJSONSchema(components, {
    target: 'openapi-3.0',
    uri,
    io: 'input',
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema instanceof z.ZodDate) {
        Object.assign(jsonSchema, { type: 'string', format: 'date-time' });
      }
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) {
        delete jsonSchema.minimum;
        delete jsonSchema.maximum;
      }
    },
  });
  for (const schema of Object.values(schemas)) delete schema.$id;
  return schemas;
}

function uri(id: string): string {
  return `#/components/schemas/${id}`;
}
