export { reachOf } from './addresses.js';
export { OUTBOUND_FAILURES, OutboundFailed } from './outbound-failed.js';
export { MAX_URL_LENGTH, Outbound, type OutboundRequest } from './outbound.js';
export { secondsToRetry } from './retry-after.js';
export { proxyAgentFor } from './node-agent.js';
export { Proxies, targetOf } from './proxies.js';
export { serviceAgent } from './service-agent.js';
export { openTunnel, ProxyFailed } from './tunnel.js';
