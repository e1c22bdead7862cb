// Installs and builds all that the tests and the other checks need.
import { installCondaTools } from './setup/conda-tools.js';
import { buildOldRelease } from './setup/old-release.js';
import { prepare } from './setup/prepare.js';
import { SERVERS, TEST_TOOLS } from './setup/programs.js';

await prepare([...SERVERS, ...TEST_TOOLS]);
await installCondaTools();
await buildOldRelease();
