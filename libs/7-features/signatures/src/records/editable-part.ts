import { versioned } from '#database';

/** What a signature's version stands for. Signing does not change it. */
export function editablePartOf({ id, metadata }: { id: string; metadata: unknown }): object {
  return versioned({ id, metadata }, (part) => part);
}
