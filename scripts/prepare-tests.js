// Installs and builds all that the tests and the other checks need.
import { installCondaValidators } from './setup/conda-validators.js';
import { prepare } from './setup/prepare.js';
import { SERVERS, TEST_TOOLS } from './setup/programs.js';

await prepare([...SERVERS, ...TEST_TOOLS]);
await installCondaValidators();
