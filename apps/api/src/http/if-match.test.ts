import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { versioned, versionOf } from '#database';
import { preconditionOf } from './if-match.js';

const view = versioned({ name: 'a', lastUsed: 1 }, ({ name }) => name);
const tag = `"${versionOf(view)}.body"`;

it.each([
  undefined,
  '*',
  tag,
  `"a,b", W/"c" ,${tag}`,
  `W/${tag}`,
  tag.replace('body', 'body-gzip'),
])('accepts If-Match: %s, although a field that nobody edits has moved', (header) => {
  expect(() => preconditionOf(header).check({ ...view, lastUsed: 2 })).not.toThrow();
});

it.each([
  ['"other"', 'changed'],
  ['"*"', 'changed'],
  ['W/"other"', 'changed'],
  [tag.slice(1, -1), 'malformed-etag'],
  ['', 'malformed-etag'],
])('refuses If-Match: %s as %s', (header, reason) => {
  expect(() => preconditionOf(header).check(view)).toThrow(
    expect.objectContaining({ status: 412, details: { reason } }),
  );
});

it("is taken by every PUT and PATCH, the dashboard's own too", () => {
  const handlers = readdirSync('apps/api/src', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.controller.ts'))
    .map((name) => readFileSync(`apps/api/src/${name}`, 'utf8'))
    .flatMap((source) => source.match(/@(Put|Patch)\(.*?\n {2}}\n/gs) ?? []);
  expect(handlers.length).toBeGreaterThan(15);
  expect(handlers.filter((handler) => !handler.includes('@IfMatch()'))).toEqual([]);
});
