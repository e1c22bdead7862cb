import { cpSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { defineConfig } from 'vite';
import { compressScripts } from '../../scripts/compress-scripts.js';

const PDFJS = createRequire(import.meta.url).resolve('pdfjs-dist/package.json');
/** What PDF.js fetches as it needs it. The decoders are for scans, and the cmaps for CJK text. */
const PDFJS_FILES = ['legacy/build/pdf.worker.min.mjs', 'cmaps', 'standard_fonts', 'wasm'];
const UNUSED = /\.wasm$|quickjs|qcms/i;

function copyPdfjsFiles({ dir }) {
  const { version } = JSON.parse(readFileSync(PDFJS, 'utf8'));
  for (const path of PDFJS_FILES) {
    cpSync(join(dirname(PDFJS), path), join(dir, `assets/pdfjs-${version}`, basename(path)), {
      recursive: true,
      filter: (source) => !UNUSED.test(basename(source)),
    });
  }
}

export default defineConfig({
  base: '/sign/',
  logLevel: 'warn',
  plugins: [{ name: 'pdfjs-files', writeBundle: copyPdfjsFiles }, compressScripts],
  build: {
    outDir: '../../dist/signing-page',
    emptyOutDir: true,
    // Files, not data: URLs, which the content security policy would have to allow.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 600,
    rolldownOptions: { checks: { pluginTimings: false } },
  },
});
