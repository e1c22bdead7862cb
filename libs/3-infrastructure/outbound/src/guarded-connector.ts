import { isIP, type LookupFunction } from 'node:net';
import { buildConnector } from 'undici';
import { OutboundFailed } from './outbound-failed.js';

/** Connects to exactly the addresses that were checked, which prevents DNS rebinding. */
export function guardedConnector(
  resolve: (name: string) => Promise<string[]>,
  admits: (address: string) => boolean,
): buildConnector.connector {
  const lookup: LookupFunction = (name, _options, done) => {
    void resolve(name).then((found) => {
      const admitted = found.filter(admits).map((address) => ({ address, family: isIP(address) }));
      if (admitted.length > 0) return done(null, admitted);
      done(new OutboundFailed(found.length > 0 ? 'address-not-allowed' : 'name-not-resolved'), []);
    });
  };
  // With `autoSelectFamily`, Node asks for all of a name's addresses and tries each.
  const connect = buildConnector({ lookup, autoSelectFamily: true });

  return (options, done) => {
    // Node does not call `lookup` for an IP address, so it is checked here.
    if (isIP(options.hostname) && !admits(options.hostname)) {
      queueMicrotask(() => done(new OutboundFailed('address-not-allowed'), null));
    } else {
      connect(options, done);
    }
  };
}
