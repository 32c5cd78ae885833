export { checkTool, checkTools, fixTool, fixTools } from './library.js';
export type {
  CheckOptions,
  CheckResult,
  FixOptions,
  FixResult,
  ToolDefinition,
} from './library.js';
export { LimitError } from './analyze/limits.js';
export { ContractError } from './contract/contract.js';
export type { Contract, Ignore } from './contract/contract.js';
export type { Finding, Rule, Severity, Verdict } from './analyze/finding.js';
export type { Header, HeaderType, Path, Pointer } from './analyze/schema.js';
export type { Level, Lift, Refusal, RefusalKind, Step, StepKind } from './rewrite/types.js';
