export { publish, type Publisher } from './dashboard/publisher.js';
export { serve, type Dashboard, type ServeOptions } from './dashboard/server.js';
