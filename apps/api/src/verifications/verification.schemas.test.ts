import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { ETSI_STATUSES, VERIFICATION_REASONS } from '#pki';
import { componentSchemas } from '../openapi/answers.js';
import './verification.schemas.js';

const { Verification, VerifiedSignature } = componentSchemas() as any;

/** The first table under a heading, as the cells that are code. */
function tableOf(heading: string, name = 'verifying') {
  const url = new URL(`../../../../docs/integrator/${name}.md`, import.meta.url);
  const page = readFileSync(url, 'utf8');
  const [table = ''] = /^(\|.*\n)+/m.exec(page.split(`\n## ${heading}\n`)[1]!) ?? [];
  const rows = table.trim().split('\n').slice(2);
  return rows.map((row) => [...row.matchAll(/\| `([\w-]+)` +(?=\|)/g)].map(([, code]) => code));
}

it('documents each reason with its verdict', () => {
  const reasons = Object.entries(VERIFICATION_REASONS).map(([code, it]) => [code, it.verdict]);
  expect(tableOf('Reasons').sort()).toEqual(reasons.sort());
});

it("documents each fault's ETSI indication, in the order that decides", () => {
  const statuses = Object.entries(ETSI_STATUSES).map((row) => row.flat());
  expect(tableOf('ETSI indications', 'verification-reports')).toEqual(statuses);
});

it('documents each verdict and each kind of later change', () => {
  const kinds = VerifiedSignature.properties.laterChanges.items.properties.kind.enum;
  expect(tableOf('Later changes').flat().sort()).toEqual(kinds.toSorted());
  expect(tableOf('Verdicts').flat().sort()).toEqual(
    Verification.properties.verdict.enum.toSorted(),
  );
});
