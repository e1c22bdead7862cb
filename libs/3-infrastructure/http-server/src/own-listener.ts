import { Agent, Pool, setGlobalDispatcher } from 'undici';

/**
 * `quillgate dev` makes its sandbox by calling its own API on loopback, an address that the
 * certificate need not name. This process holds that port, so there is nobody else to rule out.
 * Every other origin is checked as before.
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
