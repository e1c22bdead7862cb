import { readFile } from 'node:fs/promises';
import { CommandError } from '../command-error.js';
import { connectionOf } from '../connection.js';
import { listenForStop } from '../stop-signal.js';
import { asCommandError, isExpected } from './failures.js';
import { findInputs, type Found, type Input } from './find-inputs.js';
import { nameOutputs } from './name-outputs.js';
import { OutputFolder } from './output-folder.js';
import { patientClient } from './patient-client.js';
import { Progress } from './progress.js';
import { Report } from './report.js';
import type { SignFlags } from './sign-flags.js';
import { signFiles } from './sign-files.js';
import { queueingOf, termsOf } from './terms.js';

/** Returns the exit status. */
export async function runSign(
  paths: string[],
  { out, url, json, overwrite = false, image, container, ...asked }: SignFlags,
  env: NodeJS.ProcessEnv,
): Promise<number> {
  if (container !== undefined && (asked.format ??= 'asice') !== 'asice') {
    throw new CommandError('--container needs the format asice.');
  }
  const progress = new Progress(process.stderr);
  const { client, me } = await patientClient(
    await connectionOf(env, 'apiKey', url),
    progress,
  ).catch(asCommandError);
  const imageFile = image === undefined ? undefined : await readFile(image).catch(asCommandError);
  const apart = { image: imageFile, password: env.QGW_DOCUMENT_PASSWORD };
  const terms = await termsOf(client, asked, apart).catch(asCommandError);

  const folder = await OutputFolder.open(out, overwrite).catch(asCommandError);
  const found = await findInputs(paths, { wanted: terms.inputs, folder });
  if (found.inputs.length + found.failures.length === 0) {
    throw new CommandError(`There is nothing to sign. Left out: ${found.ignored}.`);
  }
  folder.protect(found.identities);
  const inputs = container === undefined ? found.inputs : [await packed(found, container, folder)];
  const jobs = await nameOutputs(inputs, terms.extension, folder.journal).catch(asCommandError);

  const report = new Report(jobs.length + found.failures.length, found.ignored, out, progress);
  for (const { path, error } of found.failures) report.failed({ path }, error);
  const { signal } = listenForStop();
  const queueing = queueingOf(me, terms, jobs.length);
  const context = { client, terms, queueing, folder, report, signal };
  await signFiles(jobs, context).catch((error: unknown) => {
    if (!signal.aborted && !isExpected(error)) throw error;
    report.stopped(signal.aborted ? 'interrupted' : (error as Error));
  });

  progress.clear();
  console.log(json ? JSON.stringify(report, null, 2) : report.summary());
  return report.exitStatus();
}

async function packed(found: Found, name: string, folder: OutputFolder): Promise<Input> {
  const { packContainer } = await import('./pack-container.js');
  return packContainer(found, name, folder.path).catch(asCommandError);
}
