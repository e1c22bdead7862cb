import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { serversNeeded } from '../../../scripts/setup/programs.js';
import { readSettingFiles } from './setting-files.js';

const folder = mkdtempSync(join(tmpdir(), 'settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(text: string) {
  const path = join(folder, 'setting');
  writeFileSync(path, text);
  return path;
}

function read(env: NodeJS.ProcessEnv) {
  readSettingFiles(env);
  return env;
}

it('has `npm start` install no server whose URL is in a file', () => {
  expect(serversNeeded({ DATABASE_URL_FILE: 'url' })).toMatchObject([{ program: 'redis-server' }]);
});

it('reads every setting of the manual, and the secrets of the commands', () => {
  const manual = readFileSync('docs/operator/operations.md', 'utf8');
  const table = manual.split(/^## /m).find((text) => text.startsWith('Settings\n'))!;
  const names = table.match(/^\|[^|]+/gm)!.flatMap((cell) => cell.match(/(?<=`)\w+(?=`)/g) ?? []);
  expect(names).toContain('PORT');
  for (const name of [...names, 'QGW_API_KEY', 'QGW_DOCUMENT_PASSWORD']) {
    expect(read({ [`${name}_FILE`]: fileOf('value') })).toEqual({ [name]: 'value' });
  }
});

it.each([' a b \n', ' a b \r\n', '\ufeff a b '])('reads %j as an editor saved it', (text) => {
  expect(read({ QGW_KEY_PASSWORD_FILE: fileOf(text) })).toEqual({ QGW_KEY_PASSWORD: ' a b ' });
});

it('takes the PEM file itself for a setting that is the path of one', () => {
  const path = fileOf('-----BEGIN PRIVATE KEY-----\n');
  expect(read({ QGW_TLS_KEY_FILE: path })).toEqual({ QGW_TLS_KEY: path });
});

it("leaves other programs' variables, and empty ones", () => {
  const env = { SSL_CERT_FILE: '/missing', QGW_MASTER_KEY_FILE: '', QGW_MASTER_KEY: 'key' };
  expect(read({ ...env })).toEqual(env);
});

it('names each fault, but prints no value or path', () => {
  const env = {
    QGW_MASTER_KEY_FILE: 'the-secret-itself',
    REDIS_URL_FILE: folder,
    DATABASE_URL: 'one',
    DATABASE_URL_FILE: fileOf('another'),
  };
  expect(() => read(env)).toThrow(
    expect.objectContaining({
      message:
        'QGW_MASTER_KEY_FILE: cannot be read (ENOENT)\n' +
        'REDIS_URL_FILE: cannot be read (EISDIR)\n' +
        'DATABASE_URL_FILE: cannot be set together with DATABASE_URL',
    }),
  );
});
