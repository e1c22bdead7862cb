import { Agent, Pool, setGlobalDispatcher } from 'undici';

/**
 * `quillgate dev` creates its sandbox by calling its own API on loopback, an address that the
 * certificate may not name. This process holds that port, so no other server can impersonate it.
 * All other origins are checked as usual.
 */
export function trustOwnListener(url: string): void {
  const own = new URL(url).origin;
  const factory = (origin: string | URL, options: object): Pool =>
    new Pool(
      origin,
      new URL(origin).origin === own ? { connect: { rejectUnauthorized: false } } : options,
    );
  setGlobalDispatcher(new Agent({ factory }));
}
