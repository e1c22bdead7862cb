import type { Box } from '../appearance/appearance.js';
import type { Frame, Rotation } from '../appearance/draw-appearance.js';
import { formatNumbers } from '../appearance/graphics-syntax.js';
import type { ValueReader } from '../document.js';
import type { Area } from '../inspect/covering/renderer.js';
import { damaged, PdfRejected } from '../pdf-rejected.js';
import type { Placement } from '../placement/placement.js';
import { numberOf, type PdfValue } from '../syntax/values.js';
import type { Page } from './pages.js';

/** What viewers assume of a page that states no size. */
const LETTER: Box = { x: 0, y: 0, width: 612, height: 792 };
const ROTATIONS = [0, 90, 180, 270] as const;
const MAX_COORDINATE = 1e9;
const USER_UNIT = { min: 0.001, max: 75_000 };
/** In points. A4 is 595 by 842 to most people, and 595.28 by 841.89 in most files. */
const TOLERANCE = 0.5;

export interface PageGeometry {
  /** What is displayed, in the page's own units. */
  area: Box;
  rotation: Rotation;
  pointsPerUnit: number;
}

export function readGeometry(
  document: ValueReader,
  { dict, lineage }: Omit<Page, 'ref'>,
): PageGeometry {
  const inherited = (key: string): PdfValue =>
    document.get(
      lineage.find((node) => document.get(node, key) !== null),
      key,
    );
  const media = readBox(document, inherited('MediaBox')) ?? LETTER;
  const crop = readBox(document, inherited('CropBox'));
  const pointsPerUnit = numberOf(document.get(dict, 'UserUnit')) || 1;
  if (pointsPerUnit < USER_UNIT.min || pointsPerUnit > USER_UNIT.max) {
    throw damaged('a page has an impossible /UserUnit');
  }
  return {
    area: (crop && intersection(media, crop)) ?? media,
    rotation: toRotation(inherited('Rotate')),
    pointsPerUnit,
  };
}

/** Measures a placement from the top left. If it is off the page, the refusal calls it `name`. */
export function toDisplayedBox(
  { area, rotation, pointsPerUnit }: PageGeometry,
  { corner = 'top-left', x, y, width, height }: Placement,
  name: string,
): Area {
  const page = toFrame(area, rotation, pointsPerUnit);
  const [restX, restY] = [page.width - x - width, page.height - y - height];
  if (!(Math.min(x, y, restX, restY) >= -TOLERANCE && width >= 1 && height >= 1)) {
    throw new PdfRejected(
      'outside-page',
      `The rectangle of ${name} must be at least 1 by 1 and lie on its page, which is ` +
        `${formatNumbers(page.width)} by ${formatNumbers(page.height)} points as displayed. ` +
        `The rectangle is ${formatNumbers(width)} by ${formatNumbers(height)}. ` +
        `From the ${corner} corner, its x is ${formatNumbers(x)} and its y is ${formatNumbers(y)}.`,
    );
  }
  return {
    x: corner.endsWith('right') ? restX : x,
    y: corner.startsWith('bottom') ? restY : y,
    width,
    height,
  };
}

/** The rectangle, in the page's own space, that is displayed in this area. */
export function toPageBox(geometry: PageGeometry, displayed: Area): Box {
  const { area, rotation, pointsPerUnit } = geometry;
  const page = toFrame(area, rotation, pointsPerUnit);
  const { x: left, y: top, width, height } = displayed;
  const right = page.width - left - width;
  const bottom = page.height - top - height;
  const box = {
    0: { x: left, y: bottom, width, height },
    90: { x: top, y: left, width: height, height: width },
    180: { x: right, y: top, width, height },
    270: { x: bottom, y: right, width: height, height: width },
  }[rotation];
  return {
    x: area.x + box.x / pointsPerUnit,
    y: area.y + box.y / pointsPerUnit,
    width: box.width / pointsPerUnit,
    height: box.height / pointsPerUnit,
  };
}

/** The reverse of `toPageBox`. */
export function fromPageBox({ area, rotation, pointsPerUnit }: PageGeometry, box: Box): Area {
  const [left, bottom] = [box.x - area.x, box.y - area.y];
  const [right, top] = [area.width - left - box.width, area.height - bottom - box.height];
  const { x, y } = {
    0: { x: left, y: top },
    90: { x: bottom, y: left },
    180: { x: right, y: bottom },
    270: { x: top, y: right },
  }[rotation];
  const { width, height } = toFrame(box, rotation, pointsPerUnit);
  return { x: x * pointsPerUnit, y: y * pointsPerUnit, width, height };
}

export function toFrame({ width, height }: Box, rotation: Rotation, pointsPerUnit: number): Frame {
  const [across, down] = rotation % 180 === 0 ? [width, height] : [height, width];
  return { width: across * pointsPerUnit, height: down * pointsPerUnit, rotation };
}

export function toRotation(value: PdfValue): Rotation {
  const degrees = (((numberOf(value) ?? 0) % 360) + 360) % 360;
  return ROTATIONS.find((rotation) => rotation === degrees) ?? 0;
}

/**
 * Any two opposite corners define a rectangle. A rectangle less than one unit across is ignored.
 */
export function readBox(document: ValueReader, value: PdfValue): Box | undefined {
  if (!Array.isArray(value)) return undefined;
  const corners = value.slice(0, 4).map((item) => numberOf(document.resolve(item)) ?? NaN);
  if (!corners.every((it) => Math.abs(it) < MAX_COORDINATE)) return undefined;
  const [x1 = NaN, y1 = NaN, x2 = NaN, y2 = NaN] = corners;
  return between(Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2));
}

function intersection(a: Box, b: Box): Box | undefined {
  return between(
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
    Math.min(a.x + a.width, b.x + b.width),
    Math.min(a.y + a.height, b.y + b.height),
  );
}

function between(x: number, y: number, right: number, top: number): Box | undefined {
  return right - x >= 1 && top - y >= 1 ? { x, y, width: right - x, height: top - y } : undefined;
}
