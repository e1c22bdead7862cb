import type { ErrorReport } from '#api-types';
import { type FieldFault, sentencesOf } from './field-labels.js';

/** A call that failed. `status` is 0 if no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly report?: ErrorReport & { requestId?: string },
  ) {
    super(message);
  }

  get fields(): FieldFault[] {
    return (this.report?.details?.fields as FieldFault[] | undefined) ?? [];
  }

  static async of(response: Response): Promise<ApiError> {
    // A proxy's error page is not JSON.
    const report = (await response.json().catch(() => undefined)) as ErrorReport | undefined;
    const message = report?.message ?? `The service answered with status ${response.status}.`;
    const faults = report?.details?.fields as FieldFault[] | undefined;
    return new ApiError(response.status, faults ? sentencesOf(faults) : message, report);
  }
}
