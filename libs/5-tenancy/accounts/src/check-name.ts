import { InvalidField } from '#errors';

/**
 * Refuses a name that shows nothing.
 * @param stored A blank name that is already stored may be sent back, so that GET, edit, PUT works.
 */
export function checkName(name: string | undefined, stored?: string): void {
  if (
    name !== undefined &&
    name !== stored &&
    /^[\s\p{Default_Ignorable_Code_Point}]*$/u.test(name)
  ) {
    throw new InvalidField('name', 'must not be blank');
  }
}
