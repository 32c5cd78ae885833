export { collectParts, nodeOf, shapeNodesOf } from './definition.js';
