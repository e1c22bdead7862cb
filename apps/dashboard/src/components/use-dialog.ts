import { type ReactNode, useState } from 'react';

export interface DialogSlot {
  /** The component that uses the hook must render this. */
  current: ReactNode;
  show: (dialog: ReactNode) => void;
  close: () => void;
}

/** Holds one open dialog at a time. */
export function useDialog(): DialogSlot {
  const [current, show] = useState<ReactNode>(null);
  return { current, show, close: () => show(null) };
}
