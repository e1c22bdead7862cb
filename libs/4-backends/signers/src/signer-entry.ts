import { z } from 'zod';

/** The name of the signer that every installation has. */
export const BUILT_IN_SIGNER = 'software';

export const capacity = z.int().min(1).max(1000);

const name = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,62}$/, 'must be letters, digits, dots, dashes or underscores')
  .refine((text) => text !== BUILT_IN_SIGNER, 'is taken by the built-in signer');

type Entry<Kind extends string, Fields> = {
  name: typeof name;
  kind: z.ZodLiteral<Kind>;
  capacity: z.ZodDefault<typeof capacity>;
} & Fields;

/** The schema of an entry in QGW_SIGNERS: a name, a kind, a capacity and the kind's own fields. */
export function signerEntry<Kind extends string, Fields extends z.ZodRawShape>(
  kind: Kind,
  fields: Fields,
): z.ZodObject<Entry<Kind, Fields>, z.core.$strict> {
  return z.strictObject({ name, kind: z.literal(kind), ...fields, capacity: capacity.default(4) });
}
