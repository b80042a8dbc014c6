export { screenSerializer, type Serializer } from './screen.js';
