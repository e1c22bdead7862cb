import { useState } from 'react';

/** For a form that is always open: `stored` as it was when the edit began. */
export function useSeen<Stored>(stored: Stored, isEditing: boolean): Stored {
  const [seen, setSeen] = useState(stored);
  if (!isEditing && seen !== stored) setSeen(stored);
  return seen;
}
