import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { CommandError } from '../command-error.js';
import { connectionOf } from '../connection.js';
import { asCommandError, causeOf, isExpected } from '../sign/failures.js';
import { findInputs, isFolder, requireOneFile, SIGNED_FILES } from '../sign/find-inputs.js';
import { patientClient } from '../sign/patient-client.js';
import { Progress } from '../sign/progress.js';
import { openPath } from '../sign/read-input.js';
import { extract } from './extract.js';
import { asJson, asText, exitStatusOf, type FileOutcome } from './report.js';
import type { VerifyFlags } from './verify-flags.js';

/** Returns the exit status. */
export async function runVerify(
  paths: string[],
  flags: VerifyFlags,
  env: NodeJS.ProcessEnv,
): Promise<number> {
  for (const flag of ['signature', 'report'] as const) {
    if (flags[flag] !== undefined) await requireOneFile(`--${flag}`, paths);
  }
  if (flags.report !== undefined) await checkReportPath(flags.report, [...paths, flags.signature]);
  const signature =
    flags.signature === undefined
      ? undefined
      : await openPath(flags.signature).catch(asCommandError);
  const connection = await connectionOf(env, 'apiKey', flags.url);
  const progress = new Progress(process.stderr);
  const { client } = await patientClient(connection, progress).catch(asCommandError);
  const include = flags.extract === undefined ? undefined : ('content' as const);
  const options = { signature, include, documentPassword: env.QGW_DOCUMENT_PASSWORD };

  const verify = async (input: string): Promise<FileOutcome> => {
    const outcome: FileOutcome = { input };
    try {
      const document = { name: basename(input), content: await openPath(input) };
      const { contents = [], ...verification } = await client.verify(document, options);
      outcome.verification = verification;
      if (flags.extract !== undefined)
        outcome.extracted = await extract(contents, input, flags.extract);
      if (flags.report !== undefined) {
        await client.verifications.downloadReport(verification.id, flags.report);
        outcome.report = flags.report;
      }
      return outcome;
    } catch (error) {
      if (!isExpected(error)) throw error;
      return { ...outcome, error: causeOf(error) };
    }
  };

  const outcomes: FileOutcome[] = [];
  for (const { path, error } of (await Promise.all(paths.map(filesAt))).flat()) {
    const outcome = error ? { input: path, error: causeOf(error) } : await verify(path);
    outcomes.push(outcome);
    if (!flags.json) console.log(asText(outcome));
  }
  if (flags.json) console.log(asJson(outcomes));
  return exitStatusOf(outcomes);
}

/** Anything but a folder is read as it is named, since it may be a pipe. */
async function filesAt(path: string): Promise<{ path: string; error?: Error }[]> {
  if (!(await isFolder(path))) return [{ path }];
  const { inputs, failures, ignored } = await findInputs([path], { wanted: SIGNED_FILES });
  if (inputs.length + failures.length > 0) return [...failures, ...inputs];
  const error = new CommandError(`The folder has nothing to verify. Left out: ${ignored}.`);
  return [{ path, error }];
}

/** The report replaces any file of its name, which must not be the signed file itself. */
async function checkReportPath(path: string, inputs: (string | undefined)[]): Promise<void> {
  const [target, ...sources] = await Promise.all(
    [path, ...inputs].map(async (each) => (each ? stat(each).catch(() => undefined) : undefined)),
  );
  if (!target) return;
  if (!target.isFile())
    throw new CommandError(`--report needs a file's name, and ${path} is none.`);
  if (sources.some((source) => source?.dev === target.dev && source.ino === target.ino)) {
    throw new CommandError('--report would replace a file that is being verified.');
  }
}
