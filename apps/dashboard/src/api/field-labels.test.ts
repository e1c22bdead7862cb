import { expect, it } from 'vitest';
import { inWords, sentencesOf } from './field-labels.js';

it.each([
  ['callback.url', 'must be HTTPS', 'Callback URL must be HTTPS.'],
  ['emptyFields.1.fieldName', 'is taken', 'Empty field 2 name is taken.'],
  ['emptyFields.0.anchor.text', 'is blank', 'Empty field 1 words to find is blank.'],
  [
    'appearance',
    'needs x, y, width and height, or else a fieldName',
    'Stamp needs a position, a width and a height, or else a field name.',
  ],
  ['reason', 'cannot be drawn in appearance.text', 'Reason cannot be drawn in stamp text.'],
])('names %s as a person would', (field, message, sentence) => {
  expect(sentencesOf([{ field, message }])).toBe(sentence);
});

it("leaves a user's own words as they are", () => {
  const message = 'names "appearance.pdf", document.xml and myList, which is no list here';
  expect(inWords(message)).toBe(message);
});
