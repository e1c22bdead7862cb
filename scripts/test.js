// `npm test [-- vitest arguments]`. It needs nothing but Node.js, since it installs the rest.
await import('./prepare-tests.js');

process.argv.splice(2, 0, 'run');
await import('../node_modules/vitest/vitest.mjs');
