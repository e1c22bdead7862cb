import { expect, it } from 'vitest';
import { Deadline } from '#lifecycle';
import { RoundRobin } from './round-robin.js';

it('gives each tenant one step in turn, and goes on past one that fails', async () => {
  const left: Record<string, number> = { a: 3, b: 1, c: 2 };
  let order = '';
  const turns = new RoundRobin((id) => {
    if (id === 'x') return Promise.reject(new Error('failed'));
    order += id;
    return Promise.resolve(--left[id]! > 0);
  });
  await expect(turns.run([...'axbc'], Deadline.in(60_000))).rejects.toThrow('failed');
  await turns.run([], Deadline.in(0));
  expect(order).toBe('a');
  await turns.run([], Deadline.in(60_000));
  expect(order).toBe('abcaca');
});
