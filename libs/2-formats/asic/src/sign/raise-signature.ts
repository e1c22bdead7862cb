import { cades } from '#cades';
import type { DigestAlgorithm, Extending } from '#pki';
import { raiseXades } from '#xades';
import type { Place } from './plan-signature.js';
import { archiveSigned, type Draft, inspectInContainer } from './tasks.js';

export interface State {
  place: Place;
  algorithm: DigestAlgorithm;
  /** At level B, in base64. */
  signature: string;
  /** Once the signature has an archive timestamp: what its own format kept. */
  archivedXades?: string;
  archivedCades?: { cms: string };
}

/** Takes a new signature to its level. */
export function raiseSignature(state: State, extending: Extending<object>): Promise<Draft> {
  return state.place.format === 'xades' ? withXades(state, extending) : withCades(state, extending);
}

async function withXades(state: State, extending: Extending<object>): Promise<Draft> {
  const draft = { place: state.place, signature: Buffer.from(state.signature, 'base64') };
  const added = await raiseXades({
    ...extending,
    algorithm: state.algorithm,
    archived: state.archivedXades,
    inspect: (question) => extending.document.run(inspectInContainer, { draft, question }),
    onArchived: (archivedXades) => extending.checkpoint(() => ({ ...state, archivedXades })),
  });
  return { ...draft, added };
}

/** In ASiC-E the signature covers only a manifest, so an archive timestamp inside it would not do. */
async function withCades(state: State, extending: Extending<object>): Promise<Draft> {
  const { place, algorithm } = state;
  const { level, document, checkpoint } = extending;
  const needsManifest = level === 'LTA' && place.kind === 'asice';
  const signature = await cades.extension.extend(state.archivedCades ?? { cms: state.signature }, {
    ...extending,
    level: needsManifest ? 'LT' : level,
    packaging: cades.packagings[0],
    checkpoint: (kept) => checkpoint(() => ({ ...state, archivedCades: kept() })),
  });
  const draft = { place, signature };
  if (!needsManifest) return draft;
  const { files, imprint, tokenName } = await document.run(archiveSigned, { draft, algorithm });
  const { token } = await extending.timestamp(imprint);
  return { ...draft, files: [...files, { name: tokenName, content: token }] };
}
