import { expect, test } from 'vitest';
import { checkTool, fixTool } from '../../src/index.js';
import { H } from '../support/tools.js';

/** What a default fix does with a nullable argument at this dotted path, and whether it warns. */
function judge(path: string, rest = {}) {
  const inputSchema = path
    .split('.')
    .reduceRight<object>((inner, name) => ({ type: 'object', properties: { [name]: inner } }), {
      type: ['string', 'null'],
      [H]: 'P',
      ...rest,
    });
  const warns = checkTool({ inputSchema }).findings.some(({ rule }) => rule === 'sensitive-value');
  if (fixTool({ inputSchema }).status === 'fixed') return warns ? 'personal' : 'plain';
  expect(fixTool({ inputSchema }, { unsafe: true }).status).toBe('fixed');
  return warns ? 'secret' : 'doubtful';
}

const NAMES = {
  secret: `openai_key stripeKey APIKey apikey x-api-key aws_secret_access_key dsn sentry_dsn
    database_url DATABASE_URL mongoUri connection_string connStr slack_webhook_url secrets
    password_new dbpassword token_github accessToken id_token access_tokens auth auth_code cvv cvc2
    cardNumber card_expiry iban routing_number ssn seed_phrase pin card.number database.url
    secret.value auth.key credentials_json password_for_host db_connection account_number
    ccNumber cc_code ccv sort_code pw pwd jwt totp mnemonic cookie kubeconfig passport tax_id national_id
    social_security_number service_account_json bearer creds
    clickhouse_url neo4j_uri redis_conn slack_webhook proxy_url dbpass passkey pin_code oauth_code
    wifi_psk client_assertion creditcard acct_number card.exp drivers_license`,
  doubtful:
    'acme_key openAIKey account_key datadog_keys key_acme secrets.github credentials.login pan signature exp_month',
  personal: 'email phone_number',
  plain: `project_key issueKey target_project_key partition_key shard_key routingKey fileKey key
    idempotency_key public_key label.key secret_name secretType api_key_id token_address tokenTicker
    token_url auth_method page_token clientToken max_tokens input_token base_url url session_id
    connection_id connectionName dsn_name tenant keyspace keyword author secretary bypass pass_rate
    card_id zip_code order.number database key_type key_column auth.tenant credentials.user_id
    db_connection_id name_of_secret
    cell_key affinity_key sharding_key webhook_id signature_version seed country_code`,
};

test.each(Object.entries(NAMES))('the names that are %s', (verdict, names) => {
  expect(names.split(/\s+/).filter((name) => judge(name) !== verdict)).toEqual([]);
});

test.each([
  ['login', { description: 'The account password' }, 'secret'],
  ['login', { description: '(Optional) Personal access token for GitHub.' }, 'secret'],
  ['login', { description: 'In the form user:password' }, 'secret'],
  ['login', { description: 'Issued by the portal. Keep it secret.' }, 'secret'],
  ['login', { description: 'API key (optional, overrides the env var)' }, 'secret'],
  ['login', { description: 'Password protecting the file' }, 'secret'],
  ['login', { description: 'Pass your API key here' }, 'doubtful'],
  ['login', { title: 'API Key' }, 'secret'],
  ['login', { description: 'GitHub token' }, 'secret'],
  ['login', { description: 'Token used to authenticate' }, 'doubtful'],
  ['login', { description: 'Like Server=db;User Id=app;Password=x' }, 'secret'],
  ['login', { writeOnly: true }, 'secret'],
  ['data', { description: 'The value of the secret' }, 'secret'],
  ['target', { description: 'PostgreSQL connection string' }, 'secret'],
  ['target', { examples: ['postgres://app:hunter2@db/app'] }, 'secret'],
  ['source', { description: 'The 16-digit card number' }, 'secret'],
  ['project_key', { description: 'Secret key of the project' }, 'secret'],
  ['login', { description: 'Set to the password of the account' }, 'doubtful'],
  ['wallet', { description: 'Name of the wallet to get the private key for' }, 'plain'],
  ['project', { description: 'The project that the API key belongs to' }, 'plain'],
  ['which', { description: 'Secret name, e.g. db-password' }, 'plain'],
  ['user', { description: 'The user. A password is asked for later.' }, 'plain'],
  ['after', { description: 'The paging cursor token of the last resource' }, 'plain'],
  ['url', { examples: ['https://example.com:8080/a@b'] }, 'plain'],
])('%s with %j is %s', (name, rest, verdict) => expect(judge(name, rest)).toBe(verdict));
