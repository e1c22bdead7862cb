import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import tseslint from 'typescript-eslint';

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
  regex:
    '^(@nestjs/|@prisma/|@fastify/|(fastify|pg|ioredis|bullmq|undici|pino)(/|$)' +
    '|node:(?!(assert|buffer|crypto|util|zlib)(/|$)))',
  message: 'This library uses no Nest and does no I/O: hand it a function.',
};

const styleElement = {
  regex: '^@mantine/core$',
  importNames: ['AppShell', 'Grid', 'SimpleGrid'],
  message: 'It writes a <style> element, which the policy refuses. Use the class "columns".',
};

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
  return names.map((name) => {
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
    regex: `^#(?!(${lower.join('|')})$)`,
    message: `libs/${name} imports only lower tiers: ${lower.join(', ') || 'there are none'}.`,
  };
  const tiers = [outOfLibrary, upOrSideways, bareBuiltIn];
  const source = { files: [`libs/${name}/**/*.ts`], ignores: TESTS };
  return [
    { files: source.files, rules: restrictImports(...tiers) },
    isPure
      ? {
          ...source,
          rules: {
            ...restrictImports(...tiers, nestOrIo),
            'no-restricted-globals': ['error', 'fetch', 'process', 'console'],
          },
        }
      : [],
  ];
}

export default defineConfig(
  globalIgnores(['dist', 'coverage', '.quillgate', '**/generated']),
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  { files: ['apps/**/*.ts'], rules: restrictImports(intoLibrary, bareBuiltIn) },
  {
    files: ['apps/{dashboard,signing-page}/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      ...restrictImports(intoLibrary, styleElement),
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
    },
  },
  libraryRules('client', [], false),
  TIERS.map(tierRules),
  {
    files: TESTS,
    ignores: ['**/*.js'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-explicit-any': 'off',
      '@typescript-eslint/no-unsafe-argument': 'off',
      '@typescript-eslint/no-unsafe-assignment': 'off',
      '@typescript-eslint/no-unsafe-call': 'off',
      '@typescript-eslint/no-unsafe-member-access': 'off',
      '@typescript-eslint/no-unsafe-return': 'off',
    },
  },
);
