// What a command needs of a running server. It brings the MCP client, so it is loaded on demand.
export { join } from './join.js';
export { listServer } from './list.js';
export { withLastWords } from './unstarted.js';
export { withListing } from './whole-list.js';
export { verify } from './verify.js';
