import { createHash } from 'node:crypto';
import {
  chooseFormat,
  type FormatName,
  formatNamed,
  type FormatOptions,
  packagingOf,
} from '#formats';
import {
  algorithmsOfKey,
  chooseAlgorithm,
  collectValidationData,
  type DocumentAccess,
  type KeyMaterial,
  type SignatureLevel,
  signWithKey,
  type TimestampFunction,
  type ValidationSources,
} from '#pki';

export interface Parties {
  key: KeyMaterial;
  timestamp: TimestampFunction;
  sources: ValidationSources;
}

export type SignOptions = FormatOptions & {
  format: FormatName;
  level?: SignatureLevel;
  name?: string;
  quick?: boolean;
};

/** Takes a format through its steps as the service does, in this process. Returns its result. */
export async function signInProcess(
  file: Buffer,
  { name, quick = false, ...options }: SignOptions,
  { key, timestamp, sources }: Parties,
) {
  const { level = 'B' } = options;
  const format = formatNamed(options.format);
  const { chain, privateKey } = key;
  const document = accessTo(file, quick);
  const offered = algorithmsOfKey(privateKey);
  const signing = {
    ...chooseAlgorithm(format.usableAlgorithms?.(offered, chain[0]!) ?? offered, options),
    packaging: packagingOf(chooseFormat(options, options, false)),
    documentName: name,
    signingTime: new Date(),
    level,
    options,
    document,
    chain,
  };
  const prepared = await format.prepare(signing);
  const value = await signWithKey(privateKey)(prepared.toBeSigned);
  if (level === 'B') return format.embed(prepared, value, signing);
  return format.extension!.extend(
    JSON.parse(JSON.stringify(format.extension!.keep(prepared, value))),
    {
      ...signing,
      timestamp,
      checkpoint: () => undefined,
      signatureData: (token) => collectValidationData({ chain, token }, sources),
      timestampData: (token, known) => collectValidationData(token, sources, known),
    },
  );
}

export function accessTo(file: Buffer, quick = false): DocumentAccess {
  return {
    run: async (task, input, tail = Buffer.alloc(0)) =>
      task({ whole: () => Buffer.concat([file, tail]) }, input, {
        quick,
        font: () => Buffer.alloc(0),
      }),
    digestWith: (algorithm, appended = []) =>
      Promise.resolve(
        createHash(algorithm.replace('-', ''))
          .update(Buffer.concat([file, ...appended]))
          .digest(),
      ),
  };
}
