import { MIB } from '#data';

export const MAX_DOCUMENT_BYTES = 64 * MIB;
