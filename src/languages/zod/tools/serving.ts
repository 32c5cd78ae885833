import { memoize, memoizeWeakly } from '../../../memo.js';
import type { Tool } from '../../language.js';
import { factsOf } from '../builders/model.js';
import { containerOf, Unknown, type Value } from '../evaluate/values.js';
import { stackOf } from '../project/stack.js';
import { fileOf, placeOf } from '../syntax.js';
import type { Advertised } from './advertise.js';
import { dialectBy } from './callees.js';
import type { Found, Program } from './find.js';

/** Numbers a program's servers, since one factory makes many at one place. */
const numbersIn = memoizeWeakly((_program: Program) => {
  let count = 0;
  return memoize((_server: Value) => ++count);
});

/** Which list a tool is in, what serves it, and whether that can list it. */
export function servingOf(
  program: Program,
  { registration, input, output }: Found,
): Pick<Tool, 'list' | 'stack' | 'unlistable'> {
  const { machine } = program;
  const { kind, server, node, record } = registration;
  const schemas = [input, output].filter(
    (one): one is Advertised => one !== undefined && !(one instanceof Unknown),
  );
  const isRegistered = kind === 'registered';
  const lister = containerOf(record)?.node ?? node;
  // An object can as well be served by hand, whatever SDK its package has.
  const { text } = lister.getSourceFile();
  const dialect = isRegistered
    ? registration.dialect
    : dialectBy((sdk) => new RegExp(`${sdk}(?!/(?:types|client))`).test(text));
  // Only an SDK's own conversion is known to be strict, or one that the program calls.
  const { unlistable } =
    schemas.find((one) => one.unlistable && (one.conversion ?? (isRegistered && dialect))) ?? {};
  const root = isRegistered && !(input instanceof Unknown) && !input.conversion && input.root;
  const isSeen =
    server !== undefined && !(server instanceof Unknown && server.cause.kind === 'parameter');
  return {
    list: isSeen ? `server ${numbersIn(program)(server)}` : fileOf(lister),
    stack:
      dialect &&
      stackOf(machine.project, fileOf(node), dialect, root ? factsOf(root).library : undefined),
    unlistable: unlistable && {
      message: unlistable.message,
      place: placeOf(unlistable.node ?? node),
    },
  };
}
