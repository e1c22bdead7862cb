import { MIB } from '#platform';

export const MAX_DOCUMENT_BYTES = 64 * MIB;
