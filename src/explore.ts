import './wiring.js';

export { explore } from './tools/explore/explore.js';
export type { Checks, ExploreOptions } from './tools/explore/options.js';
export type { Coverage } from './tools/explore/search.js';
