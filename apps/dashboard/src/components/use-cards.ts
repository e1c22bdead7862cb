import { type RefObject, useLayoutEffect, useRef } from 'react';

const NARROWEST_TABLE_PX = 672;

/** Marks a table's frame with `data-cards` for as long as the table would not fit in it. */
export function useCards(): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const frame = ref.current!;
    const fit = (): void => {
      frame.toggleAttribute('data-cards', false);
      const { clientWidth, scrollWidth } = frame;
      frame.toggleAttribute('data-cards', clientWidth < Math.max(NARROWEST_TABLE_PX, scrollWidth));
    };
    fit();
    const content = new MutationObserver(fit);
    content.observe(frame, { subtree: true, childList: true, characterData: true });
    addEventListener('resize', fit);
    return () => {
      content.disconnect();
      removeEventListener('resize', fit);
    };
  }, []);
  return ref;
}
