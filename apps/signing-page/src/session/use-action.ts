import { useRef, useState } from 'react';
import { useTexts } from '../texts/texts.js';
import { statusOf } from './api.js';

export interface Action {
  isBusy: boolean;
  /** What went wrong and what to do, for the person. */
  problem?: string;
  /** `explain` words the failures that the caller expects. */
  run: (work: () => Promise<unknown>, explain?: (error: unknown) => string | undefined) => void;
}

/** A call that a person starts. It runs once at a time, and can be repeated after a failure. */
export function useAction(): Action {
  const { problems } = useTexts();
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  // A second press can come before React has rendered `isBusy`.
  const isRunning = useRef(false);

  const run: Action['run'] = (work, explain) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setBusy(true);
    setProblem(undefined);
    void work()
      .catch((error: unknown) => {
        const status = statusOf(error);
        const usual =
          status === 429 ? problems.tooOften : status ? problems.service : problems.network;
        setProblem(explain?.(error) ?? usual);
      })
      .finally(() => {
        isRunning.current = false;
        setBusy(false);
      });
  };
  return { isBusy, problem, run };
}
