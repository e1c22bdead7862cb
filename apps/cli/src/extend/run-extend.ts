import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { CommandError } from '../command-error.js';
import { connectionOf } from '../connection.js';
import { asCommandError, type Cause, causeOf, isExpected } from '../sign/failures.js';
import { findInputs, requireOneFile, SIGNED_FILES } from '../sign/find-inputs.js';
import { type Job, nameOutputs } from '../sign/name-outputs.js';
import { identityOf, OutputFolder } from '../sign/output-folder.js';
import { patientClient } from '../sign/patient-client.js';
import { Progress } from '../sign/progress.js';
import { openPath } from '../sign/read-input.js';
import { lineOf } from '../tenant-command.js';
import { type Extended, extendFile } from './extend-file.js';
import type { ExtendFlags } from './extend-flags.js';

const AT_ONCE = 4;

type Outcome = { input: string } & (
  (Extended & { output: string }) | { status: 'failed'; error: Cause }
);

/** Returns the exit status. */
export async function runExtend(
  paths: string[],
  flags: ExtendFlags,
  env: NodeJS.ProcessEnv,
): Promise<number> {
  const { level, metadata, priority, signature, out } = flags;
  if (signature !== undefined) {
    await requireOneFile('--signature', paths);
    await openPath(signature).catch(asCommandError);
  }
  const connection = await connectionOf(env, 'apiKey', flags.url);
  const progress = new Progress(process.stderr);
  const { client } = await patientClient(connection, progress).catch(asCommandError);
  const folder = await OutputFolder.open(out, flags.overwrite ?? false).catch(asCommandError);
  const signedPath = signature === undefined ? undefined : paths[0]!;
  const found = await findInputs(signature ? [signature] : paths, { wanted: SIGNED_FILES, folder });
  if (found.inputs.length + found.failures.length === 0) {
    throw new CommandError('There is no file to extend. Files in --out are not taken as inputs.');
  }
  if (signedPath) {
    found.identities.add(
      identityOf(await stat(signedPath, { bigint: true }).catch(asCommandError)),
    );
  }
  folder.protect(found.identities);

  const options = { level, metadata, priority, documentPassword: env.QGW_DOCUMENT_PASSWORD };
  const told = (outcome: Outcome): Outcome => {
    if (!flags.json) console.log(asLine(outcome));
    return outcome;
  };
  const extend = async (job: Job): Promise<Outcome> => {
    try {
      const extended = await extendFile(job, { client, folder, options, signedPath });
      return told({ input: job.path, output: join(out, job.output), ...extended });
    } catch (error) {
      if (!isExpected(error)) throw error;
      return told(failed(job.path, error));
    }
  };
  const jobs = await nameOutputs(found.inputs, '', folder.journal).catch(asCommandError);
  const files = [
    ...found.failures.map(({ path, error }) => told(failed(path, error))),
    ...(await pLimit(AT_ONCE).map(jobs, extend)),
  ];

  const [extended, skipped, failures] = ['extended', 'skipped', 'failed'].map(
    (status) => files.filter((it) => it.status === status).length,
  );
  console.log(
    flags.json
      ? JSON.stringify({ extended, skipped, failed: failures, files }, null, 2)
      : `${extended} extended, ${skipped} skipped, ${failures} failed.`,
  );
  return failures === 0 ? 0 : 1;
}

function failed(input: string, error: Error): Outcome {
  return { input, status: 'failed', error: causeOf(error) };
}

function asLine(outcome: Outcome): string {
  const detail = outcome.status === 'failed' ? outcome.error.message : outcome.output;
  return lineOf([outcome.status, outcome.input, detail]);
}
