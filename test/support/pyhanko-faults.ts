import { pyhankoValidate, type PyhankoResult, type PyhankoSignature } from './conda-validators.js';

export interface SignedPair {
  name: string;
  input: Buffer;
  /** The input with one more signature. */
  output: Buffer;
  password?: string;
  /** The input has a fault that strict reading meets only once a revision follows. */
  lenient?: boolean;
}

/**
 * What pyHanko holds against each output, by name. The new signature must be trusted under `root`,
 * and earlier ones no worse off. Strict reading is demanded wherever the input stands up to it.
 */
export async function pyhankoFaults(pairs: SignedPair[], root: string | Buffer) {
  const judge = async (some: SignedPair[], strict: boolean) => {
    const files = some.flatMap(({ input, output, password }) =>
      [input, output].map((content) => ({ content, password })),
    );
    const results = some.length ? await pyhankoValidate(files, { roots: [root], strict }) : [];
    return some.map((pair, at) => ({
      pair,
      before: results[2 * at]!,
      after: results[2 * at + 1]!,
    }));
  };
  const strictly = await judge(pairs, true);
  const isTooStrict = ({ pair, before, after }: (typeof strictly)[number]) =>
    pair.lenient ||
    before.error ||
    // pyHanko reads a hybrid file strictly, and objects only once there is a signature in it.
    after.signatures.at(-1)?.error?.includes('hybrid');
  const leniently = await judge(
    strictly.filter(isTooStrict).map(({ pair }) => pair),
    false,
  );

  const faults: Record<string, string> = {};
  for (const { pair, before, after } of [
    ...strictly.filter((it) => !isTooStrict(it)),
    ...leniently,
  ]) {
    const fault = faultOf(before, after);
    if (fault) faults[pair.name] = fault;
  }
  return faults;
}

function faultOf(before: PyhankoResult, after: PyhankoResult) {
  if (after.error) return `${before.error ? 'input and output' : 'output'}: ${after.error}`;
  const added = after.signatures.at(-1);
  const count = after.signatures.length - before.signatures.length;
  if (count !== 1 || !added?.bottomLine || added.coverage !== 'ENTIRE_FILE') {
    return `new signature: ${JSON.stringify(added)}`;
  }
  const harmed = after.signatures.find((now, at) => isWorse(before.signatures[at], now));
  return harmed && `earlier signature: ${JSON.stringify(harmed)}`;
}

function isWorse(was: PyhankoSignature | undefined, now: PyhankoSignature) {
  if (!was || was.error) return false;
  const lost = (['intact', 'valid', 'docMdpOk'] as const).some((key) => was[key] && !now[key]);
  return lost || (now.changes === 'OTHER' && was.changes !== 'OTHER');
}
