import type { Schema } from '../analyze/schema.js';
import { isOneOfAFew, snakeCase } from '../analyze/secrets.js';

/** By the last word, so that `commit_message` is prose and `message_id` is not. */
const PROSE =
  /(^|_)(q|query|search|text|contents?|body|message|msg|description|desc|prompt|question|answer|comments?|notes?|summary|title|subject|caption|reason|rationale|explanation|instructions?|thoughts?|feedback|sql|jql|cql|graphql|script|snippet|expression|pattern|regex|filter|command|markdown|html|xml|json|yaml|csv|payload|data|input|diff|patch|keywords?|terms?|(source|python|js)_code|(old|new)_str(ing)?)$|^code$/;
/** No routing key is offered so much room. */
const LONG = 1000;

/** Whether a string argument, which `schemas` describe, holds whatever a caller cares to write. */
export function isFreeText(name: string, schemas: readonly Schema[]): boolean {
  if (isOneOfAFew(schemas)) return false;
  const isLong = ({ maxLength, contentMediaType, contentEncoding }: Schema): boolean =>
    (typeof maxLength === 'number' && maxLength >= LONG) ||
    (contentMediaType ?? contentEncoding) !== undefined;
  return PROSE.test(snakeCase(name)) || schemas.some(isLong);
}
