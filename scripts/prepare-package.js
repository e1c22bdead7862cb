// npm's `prepare`: builds for `npm pack`, and for a project that installs Quillgate from git.
import { relative } from 'node:path';
import { prepare } from './setup/prepare.js';

// npm also runs it after a clone's own install, which may have left the development packages out,
// and which `npm start`, `npm test` or `npm run build` follows with a build of its own.
const { npm_command: command, npm_config_local_prefix: project } = process.env;
const isOwnInstall = !['pack', 'publish'].includes(command) && project && !relative(project, '.');

if (!isOwnInstall) await prepare([]);
