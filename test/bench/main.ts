// `npm run bench [-- section ...]`. docs/performance.md describes each section.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { Argument, program } from 'commander';
import { measureBacklogCost } from './backlog-cost.js';
import { measureCost } from './cost.js';
import { measureFairness } from './fairness.js';
import { type Figure, isMet, printFigures } from './figures.js';
import { measureOverload } from './overload.js';
import { measureRefusalCost } from './refusal-cost.js';

const SECTIONS: Record<string, () => Promise<Figure[]>> = {
  cost: measureCost,
  fairness: measureFairness,
  backlog: measureBacklogCost,
  refusal: measureRefusalCost,
  overload: measureOverload,
};

const all = Object.keys(SECTIONS);
program.name('npm run bench --').addArgument(new Argument('[section...]').choices(all)).parse();

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node.js ${process.version}`);
for (const name of program.args.length > 0 ? program.args : all) {
  console.log(`\n${name} (load average before it: ${loadavg()[0]!.toFixed(1)})`);
  const figures = await SECTIONS[name]!();
  printFigures(figures);
  if (!figures.every(isMet)) process.exitCode = 1;
}
