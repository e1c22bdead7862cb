// Bundles the `quillgate` command with the service and its packages, which then start in a third of
// the time that their 2,000 files take to load.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, parseAst, Visitor } from 'vite';

const manifest = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

/** What is installed beside the bundle, since it loads files of its own, is native or is optional. */
const INSTALLED = Object.keys({
  ...manifest.dependencies,
  ...manifest.optionalDependencies,
  ...manifest.peerDependencies,
});

/** What the bundled packages load only for features that Quillgate does not use. */
const UNUSED = [
  '@fastify/view',
  '@nestjs/microservices',
  '@nestjs/websockets',
  'class-transformer',
  'pg-native',
];

/** A thread or a child process is started from `new URL('./name.js', import.meta.url)`. */
const separateEntries = {
  name: 'separate-entries',
  transform: {
    filter: { id: /\.ts$/, code: 'import.meta.url' },
    async handler(code, importer) {
      for (const [, , path] of code.matchAll(/URL\(\s*(['"])(\.\/[\w-]+\.js)\1,\s*import\.meta/g)) {
        const { id } = await this.resolve(path, importer);
        this.emitFile({ type: 'chunk', id, fileName: basename(path), preserveSignature: 'strict' });
      }
    },
  },
};

/**
 * Node 20 gives each `{ ...old, added }` a hidden class of its own. That takes a microsecond for
 * each added property, fills the old heap, and slows down all code that reads the object. A literal
 * that starts with anything but a spread is built the ordinary way.
 */
const sharedShapes = {
  name: 'shared-shapes',
  enforce: 'post',
  transform: {
    filter: { id: /\.ts$/, code: /\{\s*\.\.\./ },
    handler(code) {
      const cuts = [0];
      new Visitor({
        ObjectExpression({ properties: [first, second] }) {
          if (second && first.type === 'SpreadElement') cuts.push(first.start);
        },
      }).visit(parseAst(code));
      return cuts
        .sort((a, b) => a - b)
        .map((start, index) => code.slice(start, cuts[index + 1]))
        .join('__proto__: Object.prototype, ');
    },
  },
};

export default defineConfig({
  logLevel: 'warn',
  plugins: [separateEntries, sharedShapes],
  resolve: {
    alias: { 'buffer-crc32': fileURLToPath(new URL('native-crc32.js', import.meta.url)) },
  },
  ssr: { noExternal: true },
  build: {
    ssr: 'src/main.ts',
    target: 'node20',
    outDir: '../../dist/apps/cli/src',
    emptyOutDir: true,
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      external: new RegExp(`^(${[...INSTALLED, ...UNUSED].join('|')})(/|$)`),
      checks: { pluginTimings: false },
      // One folder for all, so that the URLs above hold. Nest, OpenAPI and threads go by names.
      output: { chunkFileNames: '[name]-[hash].js', keepNames: true },
    },
  },
});
