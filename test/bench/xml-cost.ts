import { createTenant } from '../support/api-client.js';
import { type Stack, startStack } from '../support/stack.js';
import { xmlsecVerify } from '../support/xml-validators.js';
import { newDocuments } from './documents.js';
import type { Figure } from './figures.js';
import { Integration, repeatFor, ROOMY_LIMITS } from './integration.js';
import { newInvoice } from './invoices.js';
import { type CpuMs, cpuMeter, sumOf } from './meters.js';
import { createRivals } from './peer.js';

const PDF_BYTES = 18_000;
const INVOICE_BYTES = 10_000;
const CALLERS = 32;
const WARM_UP_SECONDS = 10;
/** The two kinds take turns, so that a change in the machine's speed hits both. */
const ROUNDS = 4;
const ROUND_SECONDS = 3;

async function measure(stack: Stack): Promise<Figure[]> {
  const { credential, identity } = await createRivals();
  const client = new Integration(await createTenant(stack, { credential, limits: ROOMY_LIMITS }));
  const metered = await cpuMeter(stack);
  const signPdf = () => client.signAsJson(newDocuments(1, PDF_BYTES)[0]!);
  const signInvoice = () => client.signAsJson(newInvoice(INVOICE_BYTES), { format: 'xades' });
  const kinds = [
    { name: 'an 18 KB PDF', sign: signPdf },
    { name: 'a 10 KB invoice', sign: signInvoice },
  ].map((kind) => ({ ...kind, rounds: [] as { result: number; parts: CpuMs }[] }));

  for (const { sign } of kinds) await repeatFor(WARM_UP_SECONDS, CALLERS, sign);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { sign, rounds } of kinds) {
      rounds.push(await metered(() => repeatFor(ROUND_SECONDS, CALLERS, sign)));
    }
  }
  await xmlsecVerify(await signInvoice(), identity.rootPem);
  await client.close();

  const [pdf, invoice] = kinds.map(({ name, rounds }): Figure[] => {
    const signatures = sumOf(rounds.map(({ result }) => result));
    const parts = (Object.keys(rounds[0]!.parts) as (keyof CpuMs)[]).map((part): Figure => ({
      name: `  ${part}`,
      value: sumOf(rounds.map((round) => round.parts[part])) / signatures,
      unit: 'ms',
    }));
    const value = sumOf(parts.map((part) => part.value));
    return [{ name: `${name}: CPU`, value, unit: 'ms' }, ...parts];
  }) as [Figure[], Figure[]];
  const value = invoice[0]!.value / pdf[0]!.value;
  return [...pdf, ...invoice, { name: 'invoice to PDF', value, unit: 'times', atMost: 1.5 }];
}

/** The CPU time of a XAdES signature through the whole service, against a plain PDF signature. */
export async function measureXmlCost() {
  const stack = await startStack();
  return measure(stack).finally(() => stack.stop());
}
