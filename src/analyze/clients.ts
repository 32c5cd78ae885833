// `npm run test:clients` fails when a release no longer does what a finding says of it.
export const TYPESCRIPT = 'TypeScript client 2.6.0';
export const PYTHON = 'Python client 2.4.1';
export const GO = 'Go client 1.9.1';
export const RUST = 'Rust client 3.17.1';
