export { type JadesOptions, SERIALIZATIONS } from './check-options.js';
export { jades } from './jades.js';
