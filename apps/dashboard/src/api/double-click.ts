import { queryClient } from './query-client.js';

/**
 * If the first click of a double click starts an action, the second is dropped. The action may be
 * over by then, so it would start again, or the click would land on its outcome.
 */
export function dropSecondClicks(): void {
  let hasActed = false;
  queryClient.getMutationCache().subscribe(({ type }) => {
    if (type === 'added') hasActed = true;
  });
  const watch = (event: MouseEvent): void => {
    if (event.detail === 1) hasActed = false;
    if (event.detail < 2 || !hasActed) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('mousedown', watch, { capture: true });
  addEventListener('click', watch, { capture: true });
}
