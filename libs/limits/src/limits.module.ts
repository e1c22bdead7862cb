import { Module } from '@nestjs/common';
import { OpenCalls } from './open-calls.js';
import { RateLimiter } from './rate-limiter.js';

const providers = [OpenCalls, RateLimiter];

@Module({ providers, exports: providers })
export class LimitsModule {}
