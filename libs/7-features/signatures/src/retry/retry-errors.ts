import { QuillgateError } from '#errors';
import { RETRY_DAYS } from './kept-options.js';

export class NoLongerKept extends QuillgateError {
  constructor(isErased: boolean) {
    const cause = isErased
      ? 'What expired has been erased.'
      : `The options of what expired are no longer stored: they are kept for ${RETRY_DAYS} days.`;
    super('NOT_FOUND', `${cause} Send the document again.`, {
      status: 410,
      details: { reason: isErased ? 'erased' : 'options-gone' },
    });
  }
}
