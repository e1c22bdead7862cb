import { drawSample } from '#pades';

export type { Sample, SampleOrder } from '#pades';

/** Draws a stamp on a sample page. */
export const SAMPLE_TASK = { format: 'pades', task: drawSample.name } as const;
