import { MIB } from '#data';

export const MAX_DOCUMENT_BYTES = 256 * MIB;
