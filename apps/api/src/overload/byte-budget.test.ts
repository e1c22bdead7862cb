import { expect, it } from 'vitest';
import { MIB } from '#data';
import { BUDGETS, ByteBudget } from './byte-budget.js';
import { Overloaded } from './overloaded.js';

it('holds bodies to the budget as they arrive, however many were announced', () => {
  const budget = new ByteBudget(BUDGETS.memory);
  const holds = ['a', 'b', 'c'].map((organization) => budget.open(organization, false));
  for (const hold of holds) hold.reserve(256 * MIB);
  const [first, second, third] = holds;
  first!.growTo(256 * MIB);
  second!.growTo(256 * MIB);
  third!.growTo(128 * MIB);
  expect(() => third!.growTo(256 * MIB)).toThrow(Overloaded);
  first!.release();
  expect(() => third!.growTo(256 * MIB)).not.toThrow();
});
