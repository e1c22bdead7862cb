import type { Config } from '#config';
import { Blobs } from '#documents';
import { type RunningService, serve } from '#http-server';
import { Lifecycle } from '#lifecycle';
import { QueueModule } from '#queue';
import { ApiModule } from './api.module.js';
import { addFileSending } from './dashboard/app-files.controller.js';
import { DashboardModule } from './dashboard/dashboard.module.js';
import { addCookies } from './http/browser-sessions.js';
import { addEtags } from './http/etags.js';
import { Gate } from './http/gate.js';
import { countUnreadAnswers } from './http/unread-answers.js';
import { addBodyReaders } from './input/body-readers.js';
import { InputPipe } from './input/input.pipe.js';
import { serveDocs } from './openapi/serve-docs.js';
import { addPoolShares } from './overload/pool-shares.js';
import { addSharedRefusals } from './overload/shared-refusals.js';
import { addShedding } from './overload/shedding.js';
import { SigningPageModule } from './signing-page/signing-page.module.js';

export function startApi(config: Config): Promise<RunningService> {
  const module = {
    module: ApiModule,
    imports: [QueueModule.forRoot(config), DashboardModule, SigningPageModule],
  };
  return serve(config, module, async (app) => {
    const fastify = app.getHttpAdapter().getInstance();
    await addCookies(fastify);
    app.get(Gate).install(fastify);
    countUnreadAnswers(fastify);
    addShedding(fastify);
    addBodyReaders(fastify, app.get(Blobs), app.get(Lifecycle));
    addPoolShares(fastify);
    addEtags(fastify);
    addSharedRefusals(fastify, app.get(Lifecycle));
    app.useGlobalPipes(new InputPipe());
    serveDocs(app);
    await addFileSending(fastify);
  });
}
