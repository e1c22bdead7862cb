import { Text } from '../input/fields.js';
import { templateOptionsInput } from '../signatures/options.input.js';

export class NewTemplate extends templateOptionsInput() {
  @Text({ max: 200 })
  name!: string;
}

export class WholeTemplate extends NewTemplate {
  @Text({ optional: true, description: 'Ignored, so that what GET answered can be sent back.' })
  id?: string;

  @Text({ optional: true, description: 'Ignored.' })
  createdAt?: string;
}

export class TemplateChanges extends templateOptionsInput(true) {
  static readonly isChange = true;

  @Text({ optional: true, max: 200 })
  name?: string;
}
