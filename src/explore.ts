import './listeners.js';

export { explore } from './explore/explore.js';
export type { Checks, ExploreOptions } from './explore/options.js';
export type { Coverage } from './explore/search.js';
