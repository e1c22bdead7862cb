import { nameOf } from '../../syntax/values.js';
import type { Comparison } from '../compare/comparison.js';
import type { Revision } from '../revisions/revision.js';
import type { Node, NodeId, PageNode } from '../revisions/structure.js';
import { doubtful, permitted, quote, unknown, type Finding } from './finding.js';
import { areaOf, coversPage, sizeOf } from './footprint.js';

/** What people comment with. Links, media, redactions and watermarks are not among them. */
const COMMENTS = new Set(
  (
    'Text Popup FreeText Line Square Circle Polygon PolyLine Highlight Underline Squiggly ' +
    'StrikeOut Stamp Caret Ink FileAttachment'
  ).split(' '),
);
/** In points: the side of a note's icon. */
const ICON = 32;

/** The changes to one page's annotations. What a widget holds is left to the rules for fields. */
export function* annotationChanges(
  comparison: Comparison,
  old: PageNode,
  page: PageNode,
): Generator<Finding> {
  const { before, after } = comparison;
  const was = new Map(old.annotations.map((it) => [it.id, it]));
  const remaining = new Set(page.annotations.map(({ id }) => id));
  const order = ({ annotations }: PageNode): NodeId[] =>
    annotations.map(({ id }) => id).filter((id) => was.has(id) && remaining.has(id));
  if (order(old).join() !== order(page).join()) {
    yield unknown(`The annotations of page ${page.number} were put in another order.`);
  }

  const area = { widgets: 0, comments: 0 };
  for (const annotation of page.annotations) {
    const { id, dict } = annotation;
    const earlier = was.get(id);
    if (earlier && !comparison.mayHaveChanged(id)) continue;
    if (earlier && comparison.changedKeys(earlier.dict, dict).length === 0) continue;
    if (after.isWidget(annotation) && (!earlier || before.isWidget(earlier))) {
      area.widgets += areaOf(after.revision, dict);
      if (!earlier && before.fields.has(id)) {
        yield unknown(`An existing form field was placed on page ${page.number}.`);
      }
    } else {
      area.comments += areaOf(after.revision, dict);
      if (earlier) yield commentChange(before.revision, earlier, `changed on page ${page.number}`);
      yield commentChange(
        after.revision,
        annotation,
        `${earlier ? 'changed on' : 'added to'} page ${page.number}`,
      );
    }
  }
  for (const annotation of old.annotations.filter(({ id }) => !remaining.has(id))) {
    area.comments += areaOf(before.revision, annotation.dict);
    yield commentChange(before.revision, annotation, `removed from page ${page.number}`);
  }

  if (coversPage(after.revision, page, area.widgets)) {
    yield unknown(`Form fields that were added or changed cover most of page ${page.number}.`);
  }
  if (coversPage(after.revision, page, area.comments)) {
    const description = `Annotations that were added, changed or removed cover most of page ${page.number}.`;
    yield doubtful('annotations', 'annotations', description);
  }
}

/**
 * A comment that draws can hide one word and show another. A certifier who permits annotations has
 * accepted that. Any other signer has not, so there only a plain note is known to be harmless.
 */
function commentChange(revision: Revision, { dict }: Node, what: string): Finding {
  const type = nameOf(revision.get(dict, 'Subtype')) ?? '';
  const description = `An annotation of type ${quote(type)} was ${what}.`;
  if (!COMMENTS.has(type) || dict.has('A') || dict.has('AA')) {
    return doubtful('annotations', 'annotations', description);
  }
  const { width, height } = sizeOf(revision, dict);
  const isNote = type === 'Text' && Math.max(width, height) <= ICON;
  const isClosedPopup = type === 'Popup' && revision.get(dict, 'Open') !== true;
  const isPlain = (isNote || isClosedPopup) && !dict.has('AP');
  if (isPlain) return permitted('annotations', 'annotations', description);
  const warning = `${description} It can cover or uncover signed content.`;
  return { ...permitted('annotations', 'annotations', warning), doubted: 'unless-certified' };
}
