import { PageFlow, type ReadFont } from '#pdf';
import { type Explainable, explain } from '../wording/index.js';

const TITLE = 'Signature verification report';
const ABOUT_REPORT =
  'This report records what Quillgate found at the time of the check, by the certificates and ' +
  'lists that the workspace trusted then. To confirm that a file is the one that was checked, ' +
  'compute its SHA-256 and compare it. Any change to the file, even saving it again, gives ' +
  'another value.';
const LEFT_OUT =
  'This report has no room for further details. The verification in JSON has all of them, under ' +
  'the same report number.';
/** About two seconds, of the ten that a thread may take. 1,000 ordinary signatures need less. */
const MAX_EFFORT = 2_000_000;

/** The same verification gives the same bytes. It takes many milliseconds, so call it in a thread. */
export function drawReport(verification: Explainable, font: ReadFont): Buffer {
  const { label, sentence, advice, entries, document } = explain(verification);
  const flow = new PageFlow(font);
  flow.heading(1, `${TITLE}: ${label}`);
  flow.heading(2, sentence);
  flow.paragraph(advice);
  flow.facts({ 'File name': document['File name'], Checked: document.Checked });

  const isBrief = (): boolean => flow.effort > MAX_EFFORT;
  const untold = [...entries];
  while (untold.length > 0 && !isBrief()) {
    const entry = untold.shift()!;
    flow.heading(2, `${entry.title}: ${entry.label}`);
    for (const text of [entry.sentence, ...entry.remarks]) flow.paragraph(text);
    flow.facts(entry.facts);
  }
  if (untold.length > 0) {
    flow.heading(2, 'The other entries');
    flow.table(
      [{ heading: 'Entry', width: 170 }, { heading: 'Result' }],
      untold.map(({ title, sentence }) => [title, sentence]),
    );
  }
  for (const { title, evidence } of entries) {
    if (isBrief()) {
      flow.heading(2, `${title} and those after it: the evidence`);
      flow.paragraph(LEFT_OUT);
      break;
    }
    flow.heading(2, `${title}: the evidence`);
    for (const { heading, facts } of evidence) {
      flow.heading(3, heading);
      flow.facts(facts);
    }
  }

  flow.heading(2, 'The file that was checked');
  flow.facts(document);
  flow.paragraph(ABOUT_REPORT);
  const createdAt = new Date(verification.createdAt);
  return flow.finish({ title: TITLE, footer: verification.id, createdAt });
}
