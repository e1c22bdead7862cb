import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'oxlint';

/** These also import each other, each only those before it. */
const INFRASTRUCTURE = [
  'data',
  'errors',
  'config',
  'log',
  'lifecycle',
  'outbound',
  'threads',
  'database',
  'redis',
  'vault',
  'telemetry',
  'http-server',
];

/** The numbered folders of libs/ are the tiers. A library imports only those of lower tiers. */
const TIERS = foldersIn('libs')
  .filter((folder) => folder !== 'client')
  .map((folder) => ({ folder, names: foldersIn(`libs/${folder}`) }));
const PURE_TIERS = ['1-foundations', '2-formats'];
const TESTS = ['**/*.test.ts', 'test/**'];

/** Beyond Oxlint's own category, these complete what ESLint and typescript-eslint recommend. */
const FURTHER_RULES = [
  'no-array-constructor',
  'no-case-declarations',
  'no-empty',
  'no-fallthrough',
  'no-prototype-builtins',
  'no-regex-spaces',
  'no-unexpected-multiline',
  'no-useless-assignment',
  'no-var',
  'prefer-const',
  'prefer-rest-params',
  'prefer-spread',
  'preserve-caught-error',
];
const TYPED_RULES = [
  'typescript/ban-ts-comment',
  'typescript/no-empty-object-type',
  'typescript/no-misused-promises',
  'typescript/no-namespace',
  'typescript/no-require-imports',
  'typescript/no-unnecessary-type-assertion',
  'typescript/no-unnecessary-type-constraint',
  'typescript/no-unsafe-enum-comparison',
  'typescript/no-unsafe-function-type',
  'typescript/only-throw-error',
  'typescript/prefer-promise-reject-errors',
  'typescript/require-await',
  'typescript/restrict-plus-operands',
];
/** These refuse idioms that are used on purpose, such as `[...text]` for its code points. */
const UNWANTED_RULES = [
  'typescript/no-meaningless-void-operator',
  'typescript/no-misused-spread',
  'typescript/no-useless-default-assignment',
  'typescript/require-array-sort-compare',
];
/** Tests may use `any`. */
const SOURCE_RULES = [
  'typescript/no-explicit-any',
  'typescript/no-unsafe-argument',
  'typescript/no-unsafe-assignment',
  'typescript/no-unsafe-call',
  'typescript/no-unsafe-member-access',
  'typescript/no-unsafe-return',
];

const intoLibrary = { regex: '^\\.\\./(.*/)?libs/', message: 'Import a library as #name.' };
const outOfLibrary = {
  regex: '^\\.\\./(.*/)?(src|apps|dist)/',
  message: 'A library imports other libraries as #name, and never an app.',
};
const bareBuiltIn = {
  regex: '^(fs|net|tls|https?|http2|dns|dgram|os|child_process|worker_threads|process)(/|$)',
  message: 'Import it with the node: prefix.',
};
const nestOrIo = {
  group: [
    '{@nestjs,@prisma,@fastify}/**',
    '{fastify,pg,ioredis,bullmq,undici,pino,node:*}{,/**}',
    '!node:{assert,buffer,crypto,util,zlib}{,/**}',
  ],
  message: 'This library uses no Nest and does no I/O: hand it a function.',
};

const styleElement = {
  regex: '^@mantine/core$',
  importNames: ['AppShell', 'Grid', 'SimpleGrid'],
  message: 'It writes a <style> element, which the policy refuses. Use the class "columns".',
};

/** Each of these is used only by the shared component that makes it safe. */
const rawComponents = Object.entries({
  NumberInput: 'It turns "60,000" into 60. Use NumberField.',
  PasswordInput: 'Its buttons all have one name. Use PasswordField.',
  Modal: 'Use FormDialog, SecretDialog or Dialog, which do not close over an outcome.',
  Table: 'It is cut off in a narrow window. Use DataTable.',
}).map(([name, message]) => ({ regex: '^@mantine/core$', importNames: [name], message }));

function foldersIn(folder) {
  return readdirSync(join(import.meta.dirname, folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort();
}

function restrictImports(...patterns) {
  return { 'no-restricted-imports': ['error', { patterns }] };
}

function tierRules({ folder, names }, level) {
  const below = TIERS.slice(0, level).flatMap((tier) => tier.names);
  return names.flatMap((name) => {
    const before = INFRASTRUCTURE.slice(0, Math.max(0, INFRASTRUCTURE.indexOf(name)));
    // The registry of formats imports the formats beside it.
    const registered = name === 'formats' ? names : [];
    // A container holds signatures of two other formats.
    const contained = name === 'asic' ? ['cades', 'xades'] : [];
    // PDFium reads its own WebAssembly file.
    const isPure = PURE_TIERS.includes(folder) && name !== 'pdfium';
    const lower = [...below, ...before, ...registered, ...contained];
    return libraryRules(`${folder}/${name}`, lower, isPure);
  });
}

function libraryRules(name, lower, isPure) {
  const upOrSideways = {
    group: ['#*', '#*/**', ...lower.flatMap((library) => [`!#${library}`, `!#${library}/*`])],
    message: `libs/${name} imports only lower tiers: ${lower.join(', ') || 'there are none'}.`,
  };
  const tiers = [outOfLibrary, upOrSideways, bareBuiltIn];
  const files = [`libs/${name}/**/*.ts`];
  const pure = {
    files,
    excludeFiles: TESTS,
    rules: {
      ...restrictImports(...tiers, nestOrIo),
      'no-restricted-globals': ['error', 'fetch', 'process', 'console'],
    },
  };
  return [{ files, rules: restrictImports(...tiers) }, ...(isPure ? [pure] : [])];
}

function setAll(severity, rules) {
  return Object.fromEntries(rules.map((rule) => [rule, severity]));
}

export default defineConfig({
  plugins: ['typescript', 'import'],
  categories: { correctness: 'error' },
  ignorePatterns: ['dist', 'coverage', '.quillgate', '**/generated'],
  rules: {
    ...setAll('error', FURTHER_RULES),
    ...setAll('off', UNWANTED_RULES),
    eqeqeq: ['error', 'always', { null: 'ignore' }],
    'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    'import/no-cycle': ['error', { ignoreTypes: false }],
  },
  overrides: [
    {
      files: ['**/*.js'],
      env: { node: true },
      rules: {
        'no-undef': 'error',
        ...setAll('off', [
          'typescript/no-unsafe-unary-minus',
          'typescript/restrict-template-expressions',
        ]),
      },
    },
    { files: ['**/*.{ts,tsx}'], rules: setAll('error', TYPED_RULES) },
    {
      files: ['**/*.{ts,tsx}'],
      excludeFiles: TESTS,
      rules: {
        ...setAll('error', SOURCE_RULES),
        'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
      },
    },
    { files: ['apps/**/*.ts'], rules: restrictImports(intoLibrary, bareBuiltIn) },
    {
      files: ['apps/{dashboard,signing-page}/**/*.{ts,tsx}'],
      plugins: ['typescript', 'import', 'react'],
      rules: {
        ...restrictImports(intoLibrary, styleElement),
        'react/rules-of-hooks': 'error',
        'react/exhaustive-deps': 'error',
      },
    },
    {
      files: ['apps/dashboard/src/**/*.tsx'],
      excludeFiles: [
        'apps/dashboard/src/components/{password-field,dialog,data-table}.tsx',
        // Its table is for screen readers only.
        'apps/dashboard/src/pages/overview/daily-usage.tsx',
      ],
      rules: restrictImports(intoLibrary, styleElement, ...rawComponents),
    },
    ...libraryRules('client', [], false),
    ...TIERS.flatMap(tierRules),
  ],
});
