import { addValidationData, extendCadesSigners } from '#cades';
import type { DigestAlgorithm, ExtendingFile } from '#pki';
import { extendXadesSignatures } from '#xades';
import {
  archiveExtended,
  type Changes,
  digestOfFile,
  extendedContainer,
  inspectEarlier,
  surveyContainer,
} from './tasks.js';

/** A file that another signature or a timestamp covers stays as it is. */
export async function extendContainer(extending: ExtendingFile): Promise<Buffer> {
  const { document } = extending;
  const survey = await document.run(surveyContainer, undefined);
  const changes: Changes = { files: [], drafts: [] };
  for (const { name, signatures } of survey.xades) {
    const drafts = await extendXadesSignatures(signatures, {
      ...extending,
      inspect: (asked) => document.run(inspectEarlier, { name, asked }),
    });
    changes.drafts.push({ name, drafts });
  }
  const needsManifest = extending.level === 'LTA' && survey.usesArchiveManifest;
  const level = needsManifest ? 'LT' : extending.level;
  for (const { name, content, signed } of survey.cades) {
    const digestOf = (algorithm: DigestAlgorithm): Promise<Buffer> =>
      document.run(digestOfFile, { name: signed, algorithm });
    const raised = await extendCadesSigners(content, { ...extending, level, digestOf }, document);
    changes.files.push({ name, content: raised });
  }
  if (needsManifest) {
    // This is the last chance, since the new manifest fixes their bytes.
    for (const { name, content } of survey.timestamps) {
      const data = await extending.timestampData(content, survey.known);
      changes.files.push({ name, content: addValidationData(content, data) });
    }
    const { files, imprint, tokenName } = await document.run(archiveExtended, changes);
    const { token } = await extending.timestamp(imprint);
    changes.files.push(...files, { name: tokenName, content: token });
  }
  return document.run(extendedContainer, changes);
}
