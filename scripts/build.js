// `npm run build`.
import { build } from './setup/build.js';

await build();
