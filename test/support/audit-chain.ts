import { createHash, verify } from 'node:crypto';
import { expect } from 'vitest';
import type { ApiClient } from './api-client.js';

/** Takes a head and then an export, and checks both as the docs say, without the product's code. */
export async function checkedAuditLog(client: ApiClient) {
  const { body: head } = await client.get('/v1/audit-events/head');
  const { organizationId, count, hash, signedAt, publicKey, signature } = head;
  const signed = `quillgate audit head\n${organizationId}\n${count}\n${hash}\n${signedAt}\n`;
  expect(verify(null, Buffer.from(signed), publicKey, Buffer.from(signature, 'base64'))).toBe(true);

  const text = (await client.get('/v1/audit-events/export')).bytes.toString();
  const lines = text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const broken = lines.findIndex((line, index) => {
    const covered = (lines[index - 1]?.hash ?? '') + line.event;
    return line.hash !== createHash('sha256').update(covered).digest('hex');
  });
  expect(broken).toBe(-1);
  expect(lines[count - 1].hash).toBe(hash);
  return { head, text, events: lines.map(({ event }) => JSON.parse(event)) };
}
