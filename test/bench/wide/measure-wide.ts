import type { Figure } from '../figures.js';
import { repeatFor } from '../integration.js';
import { ACCOUNT_CASES } from './account-cases.js';
import type { Case } from './case.js';
import { newPdf, SMALL } from './inputs.js';
import { PAGE_CASES } from './page-cases.js';
import { PUBLIC_CASES } from './public-cases.js';
import { REQUEST_CASES } from './request-cases.js';
import { type Rig, startRig } from './rig.js';
import { signing, SIGNING_CASES } from './signing-cases.js';
import { KB, MB, WAYS } from './subject.js';
import { timeCall, type Timing } from './time-call.js';
import { VERIFYING_CASES } from './verifying-cases.js';

/** Lists and pages come last, so that they have something to show. */
const CASES = [
  ...SIGNING_CASES,
  ...VERIFYING_CASES,
  ...PUBLIC_CASES,
  ...REQUEST_CASES,
  ...ACCOUNT_CASES,
  ...PAGE_CASES,
];
const WARM_UP_SECONDS = 2;
/** The second round lets the background work of the first come to an end. */
const WARM_UP_CALLERS = [8, 1];
const HEADINGS = ['case', 'size', 'way', 'wall ms', 'CPU ms', 'to plain', 'to HTTP', 'growth'];
const WIDTHS = [-44, 15, 8, 8, 8, 8, 8, 7];

function printRow(cells: (string | number | undefined)[], note = '') {
  const texts = cells.map((cell = '', at) => {
    const text = typeof cell === 'number' ? cell.toFixed(cell < 100 ? 1 : 0) : cell;
    return WIDTHS[at]! < 0 ? text.padEnd(-WIDTHS[at]!) : text.padStart(WIDTHS[at]!);
  });
  console.log(`  ${texts.join(' ')}  ${note}`.trimEnd());
}

function sizeText(size: number, unit?: string) {
  if (unit) return `${size} ${unit}`;
  return size >= MB ? `${size / MB} MB` : `${size / KB} KB`;
}

/** Answers the CPU time of a plain PDF signature of about so many bytes, measured on first use. */
function plainCosts(rig: Rig) {
  const known = new Map<number, number>();
  return async (bytes: number) => {
    const size = bytes < 2 * SMALL ? SMALL : Number(bytes.toPrecision(1));
    if (!known.has(size)) {
      const { http } = await signing(rig, newPdf(size));
      known.set(size, (await timeCall(rig.pid, http)).cpuMs);
    }
    return known.get(size)!;
  };
}

async function measure(rig: Rig, cases: Case[]): Promise<Figure[]> {
  const { http: plain } = await signing(rig, newPdf());
  for (const callers of WARM_UP_CALLERS) await repeatFor(WARM_UP_SECONDS, callers, plain);
  const plainCpuMs = plainCosts(rig);
  const growths = [0];
  printRow(HEADINGS);
  for (const each of cases) {
    const smaller = new Map<string, number>();
    for (const size of each.sizes ?? [0]) {
      const subject = await each.prepare(rig, size);
      let http: Timing | undefined;
      for (const way of WAYS.filter((it) => subject[it])) {
        const timing = await timeCall(rig.pid, subject[way]!);
        await rig.pages.closePages();
        const { wallMs, cpuMs } = timing;
        const toPlain = subject.bytes && cpuMs / (await plainCpuMs(subject.bytes));
        const growth = smaller.has(way) ? wallMs / size / smaller.get(way)! : undefined;
        const ratios = [toPlain, http && wallMs / http.wallMs, growth?.toFixed(2)];
        const label = [each.name, size ? sizeText(size, each.unit) : '', way];
        printRow([...label, wallMs, cpuMs, ...ratios], subject.note?.());
        if (way === 'http') http = timing;
        smaller.set(way, wallMs / size);
        growths.push(growth ?? 0);
      }
    }
  }
  return [{ name: 'the steepest growth', value: Math.max(...growths), unit: 'times', atMost: 1.5 }];
}

/** Every feature, a call at a time. With `words`, the cases whose name has one of them. */
export async function measureWide(words = ['']) {
  const cases = CASES.filter(({ name }) => words.some((word) => name.includes(word)));
  if (cases.length === 0) throw new Error('No case has such a name.');
  const rig = await startRig();
  return measure(rig, cases).finally(() => rig.stop());
}
