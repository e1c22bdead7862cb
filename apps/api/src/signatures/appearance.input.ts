import { type Appearance, checkAppearance } from '#pades';
import { appearanceFont, type AppearanceOptions } from '#signatures';
import { decodeBase64 } from '../input/base64.js';
import { Check, Field } from '../input/field.js';
import { textFault } from '../input/fields.js';

const optional = true;
/** As base64, it still fits a form's field. */
const MAX_IMAGE_KIB = 512;
const MAX_TEXT_LENGTH = 2000;
const MAX_PAGE = 10_000_000;
const MAX_POINTS = 1_000_000;

/** Marks a value that cannot be decoded, so that it is not accepted as text. */
const NOT_BASE64 = Symbol('not base64');

function drawingFault(appearance: Appearance): string | undefined {
  const fault = checkAppearance(appearance, appearanceFont());
  return fault && `cannot be drawn. ${fault.message.replace(/\.$/, '')}`;
}

function imageFault(value: unknown): string | undefined {
  if (typeof value !== 'string') return 'must be base64';
  const image = Buffer.from(value, 'base64');
  if (image.length > MAX_IMAGE_KIB * 1024) return `must be at most ${MAX_IMAGE_KIB} KiB`;
  return drawingFault({ image });
}

function Points(minimum: number, description: string): PropertyDecorator {
  const faultOf = (value: unknown): string | undefined =>
    typeof value === 'number' && value >= minimum && value <= MAX_POINTS
      ? undefined
      : `must be a number from ${minimum} to ${MAX_POINTS}`;
  return Field(
    { optional, description },
    { schema: { type: Number, minimum, maximum: MAX_POINTS }, checks: [Check(faultOf)] },
  );
}

export class SignatureAppearance implements AppearanceOptions {
  @Field(
    { optional, description: 'From 1, the default, or backwards from -1, the last.' },
    {
      schema: { type: 'integer' },
      checks: [
        Check((value) =>
          Number.isInteger(value) && value !== 0 && Math.abs(value as number) <= MAX_PAGE
            ? undefined
            : 'must be a page number from 1, or backwards from -1, the last',
        ),
      ],
    },
  )
  page?: number;

  @Points(0, "Points from the page's left edge, as it is displayed.")
  x?: number;

  @Points(0, "Points from the page's top edge, as it is displayed.")
  y?: number;

  @Points(1, 'In points.')
  width?: number;

  @Points(1, 'In points.')
  height?: number;

  @Field(
    { optional, description: "With neither text nor image: the signer's name and the time." },
    {
      schema: { type: String, maxLength: MAX_TEXT_LENGTH },
      checks: [
        Check(
          (text) => textFault(text, 0, MAX_TEXT_LENGTH) ?? drawingFault({ text: text as string }),
        ),
      ],
    },
  )
  text?: string;

  @Field(
    { optional, description: `A PNG or JPEG of at most ${MAX_IMAGE_KIB} KiB.` },
    {
      // Normalizes the encoding, so that the same image always makes the same request.
      convert: (value) =>
        typeof value === 'string' ? (decodeBase64(value)?.toString('base64') ?? NOT_BASE64) : value,
      schema: { type: String, format: 'byte' },
      checks: [Check(imageFault)],
    },
  )
  image?: string;
}

/**
 * The position may be left out only for an existing field, and then it must be left out entirely.
 */
export const WholePosition = Check((value) => {
  const { x, y, width, height } = value as SignatureAppearance;
  const given = [x, y, width, height].filter((each) => each !== undefined).length;
  return given % 4 === 0 ? undefined : 'needs all of x, y, width and height, or none';
});
