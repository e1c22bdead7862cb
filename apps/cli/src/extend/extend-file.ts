import { basename } from 'node:path';
import type { ExtendOptions, Quillgate } from '#client';
import { CommandError } from '../command-error.js';
import type { Job } from '../sign/name-outputs.js';
import type { OutputFolder } from '../sign/output-folder.js';
import { openPath, sha256OfFile } from '../sign/read-input.js';

export interface Run {
  client: Quillgate;
  folder: OutputFolder;
  options: ExtendOptions;
  /** The file that the job's input signs, if that is a detached signature. */
  signedPath?: string;
}

export interface Extended {
  status: 'extended' | 'skipped';
  signatureId: string;
}

export async function extendFile(
  { path, output }: Job,
  { client, folder, options, signedPath }: Run,
): Promise<Extended> {
  const input = await openPath(path);
  // Only for the journal. The service must not reuse a result, or a renewal would get an old one.
  const reference = `extend:${options.level}:${await sha256OfFile(path)}`;
  const occupant = await folder.occupantOf(output);
  if (occupant?.isInput) throw new CommandError('It would replace an input. Choose another --out.');
  const earlier = occupant?.written.findLast(({ sha256 }) => sha256 === occupant.sha256);
  if (earlier?.reference === reference) {
    return { status: 'skipped', signatureId: earlier.signatureId };
  }
  if (occupant && !earlier?.reference.startsWith('extend:') && !folder.mayOverwrite) {
    throw new CommandError(`${output} exists in --out. To replace it, add --overwrite.`);
  }

  const content = signedPath ? await openPath(signedPath) : input;
  const document = { name: basename(signedPath ?? path), content };
  const signature = signedPath ? input : undefined;
  const written = { reference, signatureId: '', sha256: '' };
  await folder.write(output, written, async (stream) => {
    const { id, result } = await client.extendTo(document, stream, { ...options, signature });
    Object.assign(written, { signatureId: id, sha256: result!.sha256 });
  });
  return { status: 'extended', signatureId: written.signatureId };
}
