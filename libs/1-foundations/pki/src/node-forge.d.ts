// The parts of node-forge that are used. Its main entry loads six times as much.
declare module 'node-forge/lib/asn1.js' {
  export { asn1 as default } from 'node-forge';
}
declare module 'node-forge/lib/rc2.js' {
  export { rc2 as default } from 'node-forge';
}
declare module 'node-forge/lib/util.js' {
  export { util as default } from 'node-forge';
}
