export { TrustModule } from './trust.module.js';
