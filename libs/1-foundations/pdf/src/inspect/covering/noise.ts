import { type Group, groupsOf, type Mask } from './pixel-groups.js';

/** A mark with less than this many times the contrast of its surroundings is noise. */
const CLEAN_FACTOR = 10;
/** In a picture with `count` noise marks or more, any mark under `contrast` (10% grey) is noise. */
const NOISY = { count: 8, contrast: 24 };

/** The pale outlines that come from a scan's grain or from JPEG artefacts, and not from ink. */
export function noiseIn(edges: Mask, contrasts: Uint8Array): Group[] {
  const marks = groupsOf(edges).map((group) => {
    const contrast = group.pixels.reduce((most, at) => Math.max(most, contrasts[at]!), 0);
    const isNoise = !isOnFlatPaper(group, contrast / CLEAN_FACTOR, contrasts, edges.width);
    return { group, isFaint: contrast < NOISY.contrast, isNoise };
  });
  const isNoisy = marks.filter((it) => it.isNoise && it.isFaint).length >= NOISY.count;
  return marks.filter((it) => it.isNoise || (isNoisy && it.isFaint)).map((it) => it.group);
}

/** Whether most of what lies two pixels outside the outline has a contrast of at most `flat`. */
function isOnFlatPaper(
  { pixels }: Group,
  flat: number,
  contrasts: Uint8Array,
  width: number,
): boolean {
  const own = new Set(pixels);
  let balance = 0;
  for (const at of pixels) {
    for (const step of [-1, 1, -width, width]) {
      if (own.has(at + step) || own.has(at + 2 * step)) continue;
      balance += (contrasts[at + 2 * step] ?? 0) <= flat ? 1 : -1;
    }
  }
  return balance >= 0;
}
