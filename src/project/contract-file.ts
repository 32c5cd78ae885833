import { join } from 'node:path';
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { quote } from '../analyze/finding.js';
import {
  checkContract,
  ContractError,
  type ContractPath,
  type PlacedContract,
} from '../contract/contract.js';
import { InputError, type Place, type Workspace } from '../languages/language.js';
import { foldersFrom } from './top.js';

export const CONTRACT_NAME = 'mcp-header-fix.json';
/** The parser recurses, and a contract needs three levels and a few pages. */
const MAX_LENGTH = 2 ** 20;

/** The nearest contract, from the working folder upwards. Throws an `InputError` at its first slip. */
export function findContract(workspace: Workspace): PlacedContract | undefined {
  const file = foldersFrom(workspace.root)
    .map((folder) => join(folder, CONTRACT_NAME))
    .find((one) => workspace.kind(one) === 'file');
  return file === undefined ? undefined : parseContract(workspace.read(file) ?? '', file);
}

export function parseContract(text: string, file: string): PlacedContract {
  const tree = treeOf(text, file);
  const locate = (path: ContractPath): Place => {
    const node = findNodeAtLocation(tree, [...path]) ?? tree;
    const { offset, length } = node.parent?.type === 'property' ? node.parent : node;
    return { file, offset, end: offset + length };
  };
  const contract: unknown = getNodeValue(tree);
  try {
    checkContract(contract);
  } catch (error) {
    if (!(error instanceof ContractError)) throw error;
    throw new InputError(error.message, file, locate(error.path).offset);
  }
  rejectRepeatedKeys(tree, file);
  return { ...contract, locate };
}

/** Throws an `InputError` if the text is not JSON with comments. */
export function treeOf(text: string, file: string): Node {
  if (text.length > MAX_LENGTH) throw new InputError('A contract is at most 1 MB.', file);
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  } catch {
    throw new InputError('It is nested too deeply to be a contract.', file);
  }
  const [first] = errors;
  if (tree && !first) return tree;
  const cause = first && printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  const message = `The contract is not valid JSON: ${cause?.toLowerCase() ?? 'it is empty'}.`;
  throw new InputError(message, file, first?.offset);
}

/** The last of two would count, and the first be lost unseen. */
function rejectRepeatedKeys({ type, children = [] }: Node, file: string): void {
  const keys = new Set<unknown>();
  for (const child of children) {
    const key: unknown = child.children?.[0]?.value;
    if (type === 'object' && keys.has(key))
      throw new InputError(`${quote(key)} is written twice.`, file, child.offset);
    keys.add(key);
    rejectRepeatedKeys(child, file);
  }
}
