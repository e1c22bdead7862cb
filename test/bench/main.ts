// `npm run bench [-- section ...]`. docs/operator/performance.md describes each section.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { Argument, InvalidArgumentError, Option, program } from 'commander';
import { measureApiCores } from './api-cores.js';
import { measureBacklogCost } from './backlog-cost.js';
import { measureCore } from './core.js';
import { measureCores } from './cores.js';
import { COST_ROWS, measureCost } from './cost.js';
import { measureFairness, SAMPLES } from './fairness.js';
import { FEATURES, measureFeatureCost } from './feature-cost.js';
import { type Figure, isMet, printFigures } from './figures.js';
import { measureHistory } from './history.js';
import { measureNeighbours, SCENARIO_NAMES, STORES } from './neighbours.js';
import { FLOODS, measureOverload } from './overload.js';
import { measureRefusalCost } from './refusal-cost.js';
import { measureSigningRequests } from './signing-requests.js';
import { measureSoak } from './soak.js';
import { measureTrustedLists } from './trusted-lists.js';
import { measureWide } from './wide/measure-wide.js';
import { measureXml } from './xml.js';
import { measureXmlCost } from './xml-cost.js';

const SECTIONS: Record<string, () => Promise<Figure[]>> = {
  core: measureCore,
  cost: () => measureCost(program.opts().row, program.opts().seconds),
  features: () => measureFeatureCost(program.opts().feature, program.opts().seconds),
  wide: () => measureWide(program.opts().case),
  xml: measureXml,
  'xml-cost': measureXmlCost,
  cores: measureCores,
  'api-cores': () => measureApiCores(program.opts().seconds),
  fairness: () => measureFairness(program.opts().samples),
  neighbours: () => measureNeighbours(program.opts().store, program.opts().scenario),
  backlog: measureBacklogCost,
  history: measureHistory,
  'signing-requests': measureSigningRequests,
  'trusted-lists': measureTrustedLists,
  refusal: measureRefusalCost,
  overload: () => measureOverload(program.opts().flood),
  soak: () => measureSoak(program.opts().minutes),
};
const ONLY_WHEN_NAMED = ['soak'];
const SOAK_MINUTES = 20;
const ROUND_SECONDS = 4;

function numberUpTo(most: number) {
  return (text: string) => {
    const number = Number(text);
    if (number >= 1 && number <= most) return number;
    throw new InvalidArgumentError(`It must be from 1 to ${most}.`);
  };
}

function someOf(flags: string, names: string[], section = 'neighbours') {
  return new Option(flags, `narrows \`${section}\``).choices(names).default(names, 'all');
}

const all = Object.keys(SECTIONS);
const usual = all.filter((name) => !ONLY_WHEN_NAMED.includes(name));
program
  .name('npm run bench --')
  .addArgument(new Argument('[section...]').choices(all))
  .option('--minutes <number>', 'how long the soak runs', numberUpTo(SOAK_MINUTES), SOAK_MINUTES)
  .option('--seconds <number>', 'how long a round lasts', numberUpTo(60), ROUND_SECONDS)
  .addOption(someOf('--row <name...>', COST_ROWS, 'cost'))
  .addOption(someOf('--feature <name...>', Object.keys(FEATURES), 'features'))
  .option('--case <words...>', 'narrows `wide` to the cases with such words in their name')
  .option('--samples <number>', 'shortens `fairness`', numberUpTo(SAMPLES), SAMPLES)
  .addOption(someOf('--flood <name...>', FLOODS, 'overload'))
  .addOption(someOf('--scenario <name...>', SCENARIO_NAMES))
  .addOption(someOf('--store <name...>', STORES))
  .parse();

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node.js ${process.version}`);
for (const name of program.args.length > 0 ? program.args : usual) {
  console.log(`\n${name} (load average before it: ${loadavg()[0]!.toFixed(1)})`);
  const figures = await SECTIONS[name]!();
  printFigures(figures);
  if (!figures.every(isMet)) process.exitCode = 1;
}
