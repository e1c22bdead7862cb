// `npm start`. It needs nothing but Node.js, since it is what installs the rest.
import { prepare } from './setup/prepare.js';
import { serversNeeded } from './setup/programs.js';

await prepare(serversNeeded(process.env));

// In this process, so that signals reach the service with nothing in between.
process.argv.splice(2, 0, 'dev');
await import('../dist/apps/cli/src/main.js');
