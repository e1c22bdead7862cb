import { type ReactNode, useState } from 'react';

export interface DialogSlot {
  /** To be rendered by the owner. */
  current: ReactNode;
  show: (dialog: ReactNode) => void;
  close: () => void;
}

/** A place for one dialog at a time. */
export function useDialog(): DialogSlot {
  const [current, show] = useState<ReactNode>(null);
  return { current, show, close: () => show(null) };
}
