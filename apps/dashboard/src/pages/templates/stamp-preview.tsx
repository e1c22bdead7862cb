import { Input, NativeSelect, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { SignatureAppearance } from '#api-types';
import { type Box, boxStyle, PdfPage } from '#pdf-view';
import { FinePrint } from '../../components/fine-print.js';
import { useOpenPdf } from '../../components/use-open-pdf.js';
import {
  type EmptyFieldValues,
  placementOf,
  PROPOSED_PLACE,
  RECTANGLE,
} from './placement-values.js';
import classes from './stamp-preview.module.css';
import { type Drawing, useStampDrawing } from './use-stamp-drawing.js';

/** In points. */
const PAPERS = {
  A4: [595, 842],
  'A4, landscape': [842, 595],
  Letter: [612, 792],
  'Letter, landscape': [792, 612],
} as const;
type Paper = keyof typeof PAPERS;

/** What the stamp's text may name. An empty one is not set. */
export interface StampOptions {
  credentialId?: string;
  reason?: string;
  location?: string;
}

interface Props {
  appearance: SignatureAppearance;
  emptyFields: EmptyFieldValues[];
  options: StampOptions;
}

/** The stamp on a sample page, as signing draws it. */
export function StampPreview({ appearance: given, emptyFields, options }: Props): ReactNode {
  const [paper, setPaper] = useState<Paper>('A4');
  const [pageWidth, pageHeight] = PAPERS[paper];
  const { image, ...appearance } = given;
  const isPlaced = RECTANGLE.some((part) => appearance[part] !== undefined);
  const neighbours = emptyFields
    .filter((field) => field.origin !== 'anchor' && RECTANGLE.every((part) => field[part] !== ''))
    .map(placementOf)
    .filter(({ page = 1 }) => isPlaced && !appearance.anchor && page === (appearance.page ?? 1));
  const gap = gapIn(appearance, isPlaced);
  const { drawing, fault: refusal } = useStampDrawing(
    gap
      ? null
      : {
          ...{ pageWidth, pageHeight, ...options, credentialId: options.credentialId || undefined },
          appearance: isPlaced ? appearance : { ...appearance, ...PROPOSED_PLACE, y: 50 },
          emptyFields: neighbours,
        },
    image as string | undefined,
  );
  const fault = gap ?? refusal;

  const notes = (
    <>
      <div role="status">{fault && <Input.Error>{fault}</Input.Error>}</div>
      <NativeSelect
        label="Sample page"
        size="xs"
        data={Object.keys(PAPERS)}
        value={paper}
        onChange={({ currentTarget }) => setPaper(currentTarget.value as Paper)}
      />
      <FinePrint>
        {!isPlaced
          ? 'Without a position, the stamp takes the place and size of the named field.'
          : appearance.anchor
            ? 'The stamp follows these words, wherever a document has them.'
            : 'As it will be drawn, but without the blue frame. Dashed boxes are empty fields.'}
      </FinePrint>
    </>
  );
  return (
    <div
      role="group"
      aria-label="Preview of the stamp"
      className={classes.preview}
      data-stale={fault && true}
      data-pdf-scroller
    >
      {drawing ? (
        <Views drawing={drawing}>{notes}</Views>
      ) : (
        <>
          <div className={classes.sheet} style={{ aspectRatio: pageWidth / pageHeight }} />
          <Stack gap="xs">{notes}</Stack>
        </>
      )}
    </div>
  );
}

/** What is still to be typed. */
function gapIn(appearance: SignatureAppearance, isPlaced: boolean): string | undefined {
  const { anchor, corner } = appearance;
  if (anchor && !anchor.text.trim()) return 'Give the words to find.';
  const isWhole = RECTANGLE.every((part) => appearance[part] !== undefined);
  if (!isWhole && (isPlaced || anchor || corner)) return 'Give a position, a width and a height.';
  return undefined;
}

/** The whole page, and beside it the part around the stamp. */
function Views({ drawing, children }: { drawing: Drawing; children: ReactNode }): ReactNode {
  const { file, page, stamp, emptyFields } = drawing;
  const pdf = useOpenPdf(file);
  const near = surroundingsOf(stamp);
  const sheet = pdf && !(pdf instanceof Error) && (
    <PdfPage pdf={pdf} number={1} size={page} label="The stamp on its page">
      <div className={classes.stamp} style={boxStyle(stamp, page)} />
      {emptyFields.map((box, index) => (
        <div key={index} className={classes.emptyField} style={boxStyle(box, page)} />
      ))}
    </PdfPage>
  );
  return (
    <>
      <div className={classes.sheet} style={{ aspectRatio: page.width / page.height }}>
        {sheet}
      </div>
      <Stack gap="xs">
        <div className={classes.closeUp} style={{ aspectRatio: CLOSE_UP_RATIO }} aria-hidden>
          <div style={boxStyle({ ...page, x: -near.x, y: -near.y }, near)}>{sheet}</div>
        </div>
        {children}
      </Stack>
    </>
  );
}

const CLOSE_UP_RATIO = 3;

/** Never narrower than 200 points, so that a tiny stamp does not need a huge canvas. */
function surroundingsOf({ x, y, width, height }: Box): Box {
  const across = Math.max(200, width + 20, (height + 20) * CLOSE_UP_RATIO);
  const down = across / CLOSE_UP_RATIO;
  return { x: x + (width - across) / 2, y: y + (height - down) / 2, width: across, height: down };
}
