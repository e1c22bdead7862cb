import {
  type Appearance,
  type Placement,
  type PlacementTools,
  type Position,
  resolvePlacements,
  samplePage,
} from '#pdf';
import type { Content, TaskContext } from '#pki';
import { openPdf } from './open-pdf.js';
import type { PadesOptions } from './pades-options.js';
import { preparePades } from './prepare-pades.js';

/** The room that an anchor's words get on the sample page, in points. */
const WORDS = { width: 150, height: 20 };

export interface SampleOrder extends Pick<
  PadesOptions,
  'reason' | 'location' | 'chain' | 'signerName'
> {
  page: { width: number; height: number };
  appearance: Appearance & Placement;
  emptyFields: Placement[];
}

export interface Sample {
  pdf: Buffer;
  stamp: Position;
  emptyFields: Position[];
}

/**
 * A task that draws a stamp on a sample page, with the code that signing uses. The signature's
 * value stays empty. The page stands for whichever one the placements name.
 */
export async function drawSample(
  _: Content,
  { page, appearance, emptyFields, ...options }: SampleOrder,
  { font, loadRenderer }: TaskContext & Partial<PlacementTools>,
): Promise<Sample> {
  const words = {
    text: appearance.anchor?.text ?? '',
    x: centred(page.width, WORDS.width, appearance.x, appearance.width),
    y: centred(page.height, WORDS.height, appearance.y, appearance.height),
  };
  const file = samplePage(page, words, font);
  const placements = [appearance, ...emptyFields].map((each) => ({
    ...each,
    page: undefined,
    anchor: each.anchor && { text: each.anchor.text },
  }));
  const [stamp, ...others] = (await resolvePlacements(
    openPdf(file, {}),
    placements,
    { loadRenderer: loadRenderer! },
    (index) => (index === 0 ? 'appearance' : 'an empty field'),
  )) as [Position, ...Position[]];
  const placed = { ...appearance, anchor: undefined, corner: undefined, ...stamp };
  const signing = { ...options, appearance: placed, signingTime: new Date(), font };
  const { tail } = preparePades(file, signing, 1);
  return { pdf: Buffer.concat([file, tail]), stamp, emptyFields: others };
}

/** Where the words start along one side, so that they and the box are in the middle of the page. */
function centred(side: number, words: number, offset: number, box: number): number {
  const [from, to] = [Math.min(0, offset), Math.max(words, offset + box)];
  return Math.min(Math.max(0, (side - from - to) / 2), side - words);
}
