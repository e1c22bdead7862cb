import { PdfRejected } from '../../pdf-rejected.js';

/** What `read` answers, or the damage that stopped it. Any other error, such as a limit, is thrown. */
export function orDamage<T>(read: () => T): T | PdfRejected {
  try {
    return read();
  } catch (error) {
    if (error instanceof PdfRejected && error.reason === 'damaged') return error;
    throw error;
  }
}
