import { Body, Controller, Post } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { MemberCaller } from '#accounts';
import type { Placement } from '#pdf';
import { type StampPreviewOrder, StampPreviews } from '#signatures';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import { Integer, Nested, NestedList, Text } from '../input/fields.js';
import { SignatureAppearance } from '../signatures/appearance.input.js';
import { MAX_EMPTY_FIELDS } from '../signatures/options.input.js';
import { Placed, PlacementInput } from '../signatures/placement.input.js';
import type { StampPreview } from './dashboard-routes.js';

const optional = true;
/** In points, up to A0. */
const PAGE_SIDE = [200, 3400] as const;

class StampPreviewInput implements StampPreviewOrder {
  @Integer(...PAGE_SIDE, {})
  pageWidth!: number;

  @Integer(...PAGE_SIDE, {})
  pageHeight!: number;

  @Text({ optional })
  credentialId?: string;

  @Text({ optional, min: 0, max: 1000 })
  reason?: string;

  @Text({ optional, min: 0, max: 1000 })
  location?: string;

  @Placed('required')
  @Nested(SignatureAppearance, {})
  appearance!: SignatureAppearance & Placement;

  @Placed('required')
  @NestedList(PlacementInput, MAX_EMPTY_FIELDS, { optional, min: 0 })
  emptyFields?: Placement[];
}

@ApiExcludeController()
@Controller('dashboard/api/stamp-preview')
export class StampPreviewController {
  constructor(private readonly previews: StampPreviews) {}

  @Post()
  @DashboardEndpoint(200, { access: 'manager', class: 'read', upload: 'picture' })
  async draw(
    @TheCaller() caller: MemberCaller,
    @Body() order: StampPreviewInput,
  ): Promise<StampPreview> {
    const { pdf, ...boxes } = await this.previews.draw(caller, order);
    return { pdf: pdf.toString('base64'), ...boxes };
  }
}
