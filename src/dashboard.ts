export { publish, type Publisher } from './observe/live/publisher.js';
export { serve, type Dashboard, type ServeOptions } from './dashboard/server.js';
