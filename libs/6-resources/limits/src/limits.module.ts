import { Module } from '@nestjs/common';
import { LimitUses } from './limit-uses.js';
import { OpenCalls } from './open-calls.js';
import { RateLimiter } from './rate-limiter.js';
import { SignInThrottle } from './sign-in-throttle.js';

const providers = [LimitUses, OpenCalls, RateLimiter, SignInThrottle];

@Module({ providers, exports: providers })
export class LimitsModule {}
