import { useEffect, useState } from 'react';
import type { DashboardRoutes, StampPreview } from '#dashboard-routes';
import { api } from '../../api/call.js';
import { inWords } from '../../api/field-labels.js';

type Order = DashboardRoutes['POST /dashboard/api/stamp-preview']['args'][0];

/** The wait after the last keystroke. */
const PAUSE_MS = 350;

export interface Drawing extends Omit<StampPreview, 'pdf'> {
  file: Blob;
  page: { width: number; height: number };
}

interface Outcome {
  /** The latest that succeeded. */
  drawing?: Drawing;
  fault?: string;
}

/** Has the service draw a stamp, after each change. The image is apart, since it is large. */
export function useStampDrawing(order: Order | null, image?: string): Outcome {
  const [outcome, setOutcome] = useState<Outcome>({});
  const json = JSON.stringify(order);
  useEffect(() => {
    const asked = JSON.parse(json) as Order | null;
    if (!asked) return;
    const stop = new AbortController();
    const timer = setTimeout(() => {
      draw(asked, image, stop.signal).then(
        (drawing) => stop.signal.aborted || setOutcome({ drawing }),
        ({ message }: Error) =>
          stop.signal.aborted ||
          setOutcome(({ drawing }) => ({ drawing, fault: inWords(message) })),
      );
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [json, image]);
  return outcome;
}

async function draw(
  order: Order,
  image: string | undefined,
  signal: AbortSignal,
): Promise<Drawing> {
  const body = { ...order, appearance: { ...order.appearance, image } };
  const { pdf, ...boxes } = await api('POST /dashboard/api/stamp-preview', { body, signal });
  const file = new Blob([Uint8Array.from(atob(pdf), (char) => char.charCodeAt(0))]);
  return { ...boxes, file, page: { width: order.pageWidth, height: order.pageHeight } };
}
