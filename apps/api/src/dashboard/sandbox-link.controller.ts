import { Controller, Param, Post } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { Links } from '#accounts';
import { Config } from '#config';
import { NotFound } from '#errors';
import { DashboardEndpoint } from '../http/endpoint.js';
import { PublicAddress } from '../http/public-address.js';

/** The link that `quillgate dev` prints. Anywhere else, nobody gets in without a password. */
@ApiExcludeController()
@Controller('dashboard/api/sandboxes/:id/link')
export class SandboxLinkController {
  constructor(
    private readonly links: Links,
    private readonly address: PublicAddress,
    private readonly config: Config,
  ) {}

  @Post()
  @DashboardEndpoint(201, { access: 'operator' })
  async issue(@Param('id') id: string): Promise<{ url: string }> {
    if (!this.config.sandbox) throw new NotFound('endpoint');
    return { url: this.address.linkTo((await this.links.forSandbox(id)).token) };
  }
}
