/** The result of opening a file with a correct password. */
export interface Access {
  fileKey: Buffer;
  isOwner: boolean;
  permissionBits: number;
}

/** What the document's encryption lets this reader do. Signatures may restrict it further. */
export interface Permissions {
  /** Create form fields, signature fields included. */
  readonly canAddFields: boolean;
  /** Fill existing fields, signature fields included. */
  readonly canFillFields: boolean;
}

export const UNRESTRICTED: Permissions = { canAddFields: true, canFillFields: true };

/** ISO 32000-2, table 22. */
const MODIFY = 1 << 3;
const ANNOTATE = 1 << 5;
const FILL = 1 << 8;

export function permissionsOf({ isOwner, permissionBits }: Access, revision: number): Permissions {
  if (isOwner) return UNRESTRICTED;
  const has = (bit: number): boolean => (permissionBits & bit) !== 0;
  return {
    canAddFields: has(ANNOTATE) && has(MODIFY),
    canFillFields: has(ANNOTATE) || (revision > 2 && has(FILL)),
  };
}
