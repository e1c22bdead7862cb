import { corpus } from '../../support/corpus.js';
import { formatCorpus } from '../../support/format-corpus.js';
import { millisecondsOf } from '../figures.js';
import type { Case } from './case.js';
import type { Rig } from './rig.js';
import { signing } from './signing-cases.js';
import type { Call } from './subject.js';

interface PublicFile {
  file: string;
  password?: string;
  read: () => Buffer;
}

type Use = (rig: Rig, file: Buffer, fields: object) => Promise<Call>;

/** One row for all the files, which names the slowest. No files, no row. */
function overAll(name: string, files: PublicFile[], use: Use): Case[] {
  async function prepare(rig: Rig) {
    const calls = await Promise.all(
      files.map(({ read, password }) =>
        use(rig, read(), password ? { documentPassword: password } : {}),
      ),
    );
    const leastMs = files.map(() => Infinity);
    const http = async () => {
      for (const [at, call] of calls.entries()) {
        leastMs[at] = Math.min(leastMs[at]!, await millisecondsOf(call));
      }
    };
    // The first of each kind of file starts a thread or loads code.
    await http();
    const note = () => {
      const most = Math.max(...leastMs);
      return `slowest: ${files[leastMs.indexOf(most)]!.file}, ${most.toFixed(0)} ms`;
    };
    return { http, note };
  }
  return files.length > 0 ? [{ name, sizes: [files.length], unit: 'files', prepare }] : [];
}

const signingWith =
  (options: object): Use =>
  async (rig, file, fields) =>
    (await signing(rig, file, { ...options, ...fields })).http;
const verifying: Use = (rig, file, fields) => rig.posting(200, '/v1/verifications', [file], fields);

/** The files of `QGW_TEST_PDFS` and `QGW_TEST_FORMATS`, which nothing was tuned to. */
export const PUBLIC_CASES = [
  ...overAll(
    'public: sign PDFs',
    corpus.filter((it) => it.sign === 'sign'),
    signingWith({}),
  ),
  ...overAll(
    'public: verify PDFs',
    corpus.filter((it) => /^in/.test(it.verify)),
    verifying,
  ),
  ...overAll('public: sign XML', formatCorpus('xml'), signingWith({ format: 'xades' })),
  ...(['xades', 'cades', 'jades', 'asic'] as const).flatMap((kind) =>
    overAll(`public: verify ${kind}`, formatCorpus(kind), verifying),
  ),
];
