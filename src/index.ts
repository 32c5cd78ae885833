export { checkTool, checkTools, fixTool, fixTools } from './library.js';
export type { CheckResult, FixResult, ToolDefinition } from './library.js';
export { LimitError } from './analyze/limits.js';
export type { Finding, Rule, Severity, Verdict } from './analyze/finding.js';
export type { Header, HeaderType, Path, Pointer } from './analyze/schema.js';
export type {
  FixOptions,
  Level,
  Lift,
  Refusal,
  RefusalKind,
  Step,
  StepKind,
} from './rewrite/types.js';
