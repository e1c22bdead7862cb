import type { Extending } from '../format/signature-format.js';
import type { ValidationData } from '../long-term/validation-data.js';
import { addSignatureTimestamp } from '../timestamps/signature-timestamp.js';

/** Timestamps a CMS. Above level T it also collects the validation data, for the format to embed. */
export async function extendCms(
  basic: Buffer,
  { level, timestamp, signatureData }: Extending<unknown>,
): Promise<{ cms: Buffer; token: Buffer; data?: ValidationData }> {
  let token!: Buffer;
  const cms = await addSignatureTimestamp(basic, async (digest) => {
    const stamp = await timestamp(digest);
    token = stamp.token;
    return stamp;
  });
  return { cms, token, data: level === 'T' ? undefined : await signatureData(token) };
}
