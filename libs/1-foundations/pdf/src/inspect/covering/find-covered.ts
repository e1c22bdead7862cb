import { around, contains, cornersOf, grown, overlap, scaled } from './areas.js';
import { coveredPart } from './compare-pictures.js';
import { CONTEXT } from './plan-regions.js';
import type { RedrawnRegions, Region } from './region.js';
import {
  type Area,
  type Picture,
  PIXELS_PER_POINT,
  type RenderedPdf,
  type Renderer,
  RenderFailed,
} from './renderer.js';

/** In points. A larger region is compared in parts, which bounds the memory. */
const TILE = 400;
/** For one file: about 15 whole pages of A4, or 300 stamps. */
const MAX_PIXELS = 100_000_000;
/** Every comparison is charged at least this many pixels. */
const LEAST_PIXELS = 50_000;
const MAX_PLACES = 20;

/** In points from the top left of the page as it is displayed. Pages count from 1. */
export interface Place extends Area {
  page: number;
}

export interface Covering {
  places: Place[];
  /** False if a region could not be compared, so that there may be more. */
  isComplete: boolean;
}

/** Compares what signed revisions of one file showed with what the file shows. */
export class CoverFinder {
  private readonly known = new Map<string, Area | undefined>();
  private pixelsLeft = MAX_PIXELS;
  private renderer: Promise<Renderer> | undefined;
  /** The open documents by byte length: the whole file, and one signed revision at a time. */
  private readonly opened = new Map<number, RenderedPdf>();

  /** `loadRenderer` is called only if something has to be drawn. */
  constructor(
    private readonly file: Buffer,
    private readonly password: string | undefined,
    private readonly loadRenderer: (() => Promise<Renderer>) | undefined,
  ) {}

  /** Only for a revision whose pages have kept their content, size and order. */
  async find(redrawn: RedrawnRegions | undefined): Promise<Covering> {
    if (!redrawn) return { places: [], isComplete: false };
    const places: Place[] = [];
    let isComplete = true;
    for (const region of redrawn.regions) {
      if (places.length === MAX_PLACES) break;
      const key = JSON.stringify(region);
      try {
        if (!this.known.has(key)) this.known.set(key, await this.coveredIn(region, redrawn));
      } catch (error) {
        if (!(error instanceof RenderFailed)) throw error;
        isComplete = false;
      }
      const area = this.known.get(key);
      const place = area && placeOf(region, area);
      const isListed = (it: Place): boolean => it.page === place?.page && !!overlap(it, place);
      if (place && !places.some(isListed)) places.push(place);
    }
    this.opened.get(redrawn.signedLength)?.close();
    this.opened.delete(redrawn.signedLength);
    return { places, isComplete };
  }

  private async coveredIn(region: Region, redrawn: RedrawnRegions): Promise<Area | undefined> {
    const { area, page, test, magnification } = region;
    if (test === 'always') return area;
    const scale = PIXELS_PER_POINT * magnification;
    const step = TILE / magnification;
    const found: Area[] = [];
    for (let y = area.y; y < area.y + area.height; y += step) {
      for (let x = area.x; x < area.x + area.width; x += step) {
        const tile = overlap(area, { x, y, width: step, height: step });
        const view = tile && overlap(grown(tile, CONTEXT / magnification), { x: 0, y: 0, ...page });
        if (!view) continue;
        this.spend(view.width * view.height * scale ** 2);
        const signed = await this.open(redrawn.signedLength, redrawn, page);
        const last = await this.open(this.file.length, redrawn, page);
        found.push(
          ...overMissingText(region, tile, signed),
          ...compareTile(region, tile, view, signed, last),
        );
      }
    }
    return found.length > 0 ? around(found.flatMap(cornersOf)) : undefined;
  }

  private spend(pixels: number): void {
    this.pixelsLeft -= Math.max(pixels, LEAST_PIXELS);
    if (this.pixelsLeft < 0) throw new RenderFailed('There is too much to compare.');
  }

  private async open(
    length: number,
    { pageCount }: RedrawnRegions,
    page: Region['page'],
  ): Promise<RenderedPdf> {
    if (!this.loadRenderer) throw new RenderFailed('There is no renderer.');
    const renderer = await (this.renderer ??= this.loadRenderer());
    const pdf =
      this.opened.get(length) ?? renderer.open(this.file.subarray(0, length), this.password);
    this.opened.set(length, pdf);
    const { width, height } = pdf.sizeOf(page.number);
    const isSameSize = Math.abs(width - page.width) + Math.abs(height - page.height) < 0.5;
    if (pdf.pageCount !== pageCount || !isSameSize) {
      throw new RenderFailed('The renderer finds other pages than the reader.');
    }
    return pdf;
  }
}

/** Text without a font is not rendered, so no picture can show whether it is still readable. */
function overMissingText({ page, exempt }: Region, tile: Area, signed: RenderedPdf): Area[] {
  const parts = signed
    .missingText(page.number)
    .flatMap((it) => overlap(it, tile) ?? [])
    .filter((part) => !exempt.some((it) => contains(it, part)));
  return parts.length > 0 ? [around(parts.flatMap(cornersOf))] : [];
}

/** What is covered in `tile`, on the screen or on paper. `view` is the tile with its context. */
function compareTile(
  { page, test, exempt, magnification }: Region,
  tile: Area,
  view: Area,
  ...revisions: [signed: RenderedPdf, last: RenderedPdf]
): Area[] {
  const scale = PIXELS_PER_POINT * magnification;
  const inPixels = (area: Area): Area =>
    scaled({ ...area, x: area.x - view.x, y: area.y - view.y }, scale);
  const [screen, paper] = (['screen', 'paper'] as const).map((medium) =>
    revisions.map((it) => it.render(page.number, view, scale, medium)),
  ) as [[Picture, Picture], [Picture, Picture]];
  const isSame = screen.every((it, index) => Buffer.compare(it.pixels, paper[index]!.pixels) === 0);
  return (isSame ? [screen] : [screen, paper]).flatMap(([before, after]) => {
    const part = coveredPart(before, after, test, inPixels(tile), exempt.map(inPixels));
    if (!part) return [];
    const area = scaled(part, 1 / scale);
    return { ...area, x: area.x + view.x, y: area.y + view.y };
  });
}

function placeOf({ page }: Region, area: Area): Place {
  const { x, y, width, height } = scaled(area, page.pointsPerUnit);
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const size = { width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top };
  return { page: page.number, x: left, y: top, ...size };
}
