/** One byte to a pixel, row by row: 1 where it is set. */
export interface Mask {
  width: number;
  height: number;
  bits: Uint8Array;
}

/** Pixels that touch one another, at a side or a corner. */
export interface Group {
  left: number;
  top: number;
  width: number;
  height: number;
  /** Each as `y * width + x` of the mask. */
  pixels: Int32Array;
}

/** The mask's outermost pixels must not be set. */
export function groupsOf({ width, bits }: Mask): Group[] {
  const unvisited = bits.slice();
  const queue = new Int32Array(bits.length);
  const steps = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  const groups: Group[] = [];
  let end = 0;
  for (let seed = unvisited.indexOf(1); seed >= 0; seed = unvisited.indexOf(1, seed)) {
    const start = end;
    let [left, right, last] = [width, 0, seed];
    unvisited[seed] = 0;
    queue[end++] = seed;
    for (let next = start; next < end; next++) {
      const at = queue[next]!;
      left = Math.min(left, at % width);
      right = Math.max(right, at % width);
      last = Math.max(last, at);
      for (const step of steps) {
        if (!unvisited[at + step]) continue;
        unvisited[at + step] = 0;
        queue[end++] = at + step;
      }
    }
    const top = Math.floor(seed / width);
    const height = Math.floor(last / width) - top + 1;
    groups.push({ left, top, width: right - left + 1, height, pixels: queue.subarray(start, end) });
  }
  return groups;
}

/** The pixels whose unbroken run is at most `longest`. `step` is 1 across, or the width down. */
export function inShortRuns(mask: Mask, step: number, longest: number): Mask {
  const { bits } = mask;
  const kept = new Uint8Array(bits.length);
  for (let start = bits.indexOf(1); start >= 0; start = bits.indexOf(1, start + 1)) {
    if (bits[start - step]) continue;
    let end = start;
    while (bits[end]) end += step;
    if (end - start > longest * step) continue;
    for (let at = start; at < end; at += step) kept[at] = 1;
  }
  return { ...mask, bits: kept };
}

/** For each pixel, the number of its group (from 1), or 0 if it is in none. */
export function ownersOf({ bits }: Mask, groups: Group[]): Int32Array {
  const owners = new Int32Array(bits.length);
  groups.forEach(({ pixels }, index) => pixels.forEach((at) => (owners[at] = index + 1)));
  return owners;
}

/** The first owner that lies within `farthest` steps, or 0. */
export function nextOwner(
  owners: Int32Array,
  from: number,
  step: number,
  farthest: number,
): number {
  for (let distance = 1; distance <= farthest; distance++) {
    const owner = owners[from + distance * step];
    if (owner) return owner;
  }
  return 0;
}
