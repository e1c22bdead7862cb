import { reason, reportOn, standingAlone, type Trust } from '#pki';
import { verifyXades } from '#xades';
import type { Container } from '../container.js';
import { isNotXml } from '../manifests/asic-manifest.js';
import type { JudgedFile } from './judged-file.js';

export async function judgeXadesFiles(container: Container, trust: Trust): Promise<JudgedFile[]> {
  const names = new Map(container.names.map((name) => [container.get(name), name]));
  const judged: JudgedFile[] = [];
  for (const { name, content } of container.filesOf('xades')) {
    try {
      const { signatures, resolved, contents } = await verifyXades(content, standingAlone(trust), {
        name,
        resolve: container.resolve,
      });
      const entries = signatures.map((entry, index) => ({
        entry,
        covered: resolved[index]!.map((data) => names.get(data)!),
      }));
      if (entries.length > 0) judged.push({ parts: [name], entries, enclosed: contents });
    } catch (error) {
      if (!isNotXml(error)) throw error;
      const reasons = [reason('signature-malformed', 'Its XML is not well-formed.')];
      const entry = reportOn({ reasons }, trust.now);
      judged.push({ parts: [name], entries: [{ entry, covered: [] }] });
    }
  }
  return judged;
}
