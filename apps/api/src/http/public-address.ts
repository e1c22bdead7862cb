import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Config } from '#config';

/** The service's public URL. It is never taken from a request, whose `Host` the sender chooses. */
@Injectable()
export class PublicAddress {
  constructor(
    private readonly config: Config,
    private readonly host: HttpAdapterHost,
  ) {}

  get origin(): string {
    return (
      this.config.publicUrl ?? this.host.httpAdapter.getInstance<FastifyInstance>().listeningOrigin
    );
  }

  /** The token goes in the URL's fragment, which reaches no log and no `Referer`. */
  linkTo(token: string): string {
    return `${this.origin}/dashboard/join#${token}`;
  }
}
