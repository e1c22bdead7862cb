import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Config } from '#config';

/** Where people reach the service. Never from a request: its `Host` is the sender's to choose. */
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

  /** In the fragment, the token reaches no log and no `Referer`. */
  linkTo(token: string): string {
    return `${this.origin}/dashboard/join#${token}`;
  }
}
