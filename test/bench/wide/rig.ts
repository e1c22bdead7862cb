import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Quillgate } from '#client';
import { runCommand } from '../../support/command.js';
import { MemberClient } from '../../support/member-client.js';
import { temporaryFolder } from '../../support/temporary-folder.js';
import { startDev } from '../dev-service.js';
import { Integration } from '../integration.js';
import { PageLoader } from './page-loader.js';

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** `quillgate dev`, which runs offline, and each way to call it. */
export async function startRig() {
  const [dev, folder] = await Promise.all([startDev(), temporaryFolder()]);
  const { url, secret } = dev.tenant;
  const http = new Integration(dev.tenant);
  const pages = new PageLoader(url, await new MemberClient(url).accept(dev.ownerInviteUrl));
  const newPath = () => join(folder.path, randomUUID());
  return {
    ...dev,
    http,
    pages,
    sdk: new Quillgate({ url, apiKey: secret }),
    newPath,

    /** Answers a call that posts the form, which is encoded only once. */
    async posting(status: number, path: string, files: Buffer[], fields: object = {}) {
      const form = new FormData();
      for (const [name, value] of Object.entries(fields)) {
        if (Buffer.isBuffer(value)) form.append(name, new File([value], name));
        else form.append(name, typeof value === 'string' ? value : JSON.stringify(value));
      }
      for (const [at, file] of files.entries()) form.append('file', new File([file], `file-${at}`));
      const encoded = new Response(form);
      const headers = { 'Content-Type': encoded.headers.get('content-type')! };
      const body = Buffer.from(await encoded.arrayBuffer());
      return async () => JSON.parse((await http.call(status, path, body, headers)).toString());
    },

    /** A new folder of files with new names, so that no earlier run has signed them. */
    async folderOf(files: Buffer[], extension = '.pdf') {
      const path = newPath();
      await mkdir(path);
      for (const file of files) await writeFile(join(path, randomUUID() + extension), file);
      return path;
    },

    async command(...args: string[]) {
      const { code, output } = await runCommand(args, { QGW_URL: url, QGW_API_KEY: secret });
      assert.equal(code, 0, output);
    },

    async stop() {
      await Promise.all([http.close(), pages.close()]);
      await Promise.all([dev.stop(), folder.remove()]);
    },
  };
}
