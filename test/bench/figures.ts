/** One row of the report. */
export interface Figure {
  name: string;
  value: number;
  unit: 'ms' | 'times' | '%' | '/s' | 'MiB' | 'cores' | '';
  atMost?: number;
  atLeast?: number;
}

export function percentile(samples: number[], percent: number) {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1]!;
}

export async function millisecondsOf(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function isMet({ value, atMost = Infinity, atLeast = -Infinity }: Figure) {
  return value <= atMost && value >= atLeast;
}

export function printFigures(figures: Figure[]) {
  const width = Math.max(...figures.map(({ name }) => name.length));
  for (const figure of figures) {
    const { name, value, unit, atMost, atLeast } = figure;
    const target = (atMost && `at most ${atMost}`) ?? (atLeast && `at least ${atLeast}`);
    const verdict = target ? `${target.padEnd(12)} ${isMet(figure) ? 'met' : 'MISSED'}` : '';
    const cells = [name.padEnd(width), value.toFixed(2).padStart(8), unit.padEnd(6), verdict];
    console.log(`  ${cells.join(' ')}`.trimEnd());
  }
}
