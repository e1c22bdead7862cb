import { defineConfig } from 'vite';
import { compressScripts } from '../../scripts/compress-scripts.js';

export default defineConfig({
  base: '/dashboard/',
  logLevel: 'warn',
  plugins: [compressScripts],
  build: {
    outDir: '../../dist/dashboard',
    emptyOutDir: true,
    // Files, not data: URLs, which the content security policy would have to allow.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    // In kB. React and Mantine, which every page needs, are most of the largest piece.
    chunkSizeWarningLimit: 1300,
    // React libraries carry "use client", which matters to server rendering alone.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
});
