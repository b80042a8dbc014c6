export { publish, type Publisher } from './tools/dashboard/live/publisher.js';
export { serve, type Dashboard, type ServeOptions } from './tools/dashboard/server.js';
