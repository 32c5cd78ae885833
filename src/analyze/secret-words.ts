// The vocabulary by which names and descriptions are judged. Every pattern is for snake case.

const oneOf = (list: string): string => `(?:${list.trim().split(/\s+/).join('|')})`;
const anywhere = (list: string): RegExp => new RegExp(`(?:^|_)${oneOf(list)}(?:_|$)`);
const atEnd = (list: string): RegExp => new RegExp(`(?:^|_)${oneOf(list)}$`);

/** What follows a name and leaves its meaning alone: `password_2`, `private_key_pem`. */
export const FORM = new RegExp(
  `(?:_?\\d+|_${oneOf('value header hash confirm(?:ation)? repeat plain text raw str pem b64 base64 hex json')})+$`,
);

/** A last word that makes a name one about a thing, and not the thing: `secret_name`. */
export const ABOUT = atEnd(`
  ids? identifier names? label alias slug ref reference arn path file filename dir folder prefix
  types? kind class mode method scheme strategy provider format algorithm version stage scopes?
  count limit length size budget usage ttl lifetime expiry expiration at status state policy
  url uri endpoint host domain realm region location env var variable namespace project tenant
  store manager vault engine mount backend source profile owner issuer audience description
  address symbol ticker mint standard amount pair in out brand network`);

export const CREDENTIAL = anywhere(`
  [a-z]*pass(?:word|wd|phrase|code)s? [a-z]*secrets? credentials? creds pwd jwt t?otp bearer
  code_verifier mnemonic (?:seed|recovery)_phrase cookies? service_account_(?:json|key|info)
  (?:access|api|auth|refresh|bot|session|gh|github)_?tokens
  ${oneOf(`o?auth authorization access security verification recovery backup mfa 2fa one_time sms
    pin unlock activation invite invitation reset`)}_?codes?
  passkey (?:db|user|admin|root)(?:pass|pwd?) psk keystore private_pem client_assertion
  (?:wallet|totp)_seed security_answer shared_access_signature (?:magic|reset)_link
  ${oneOf(`api access secret private priv auth signing encryption decryption license licence
    subscription session master ssh gpg pgp tls ssl hmac aes rsa app application admin client
    consumer deploy developer shared sas service service_role openai anthropic claude gemini google
    azure aws stripe sendgrid twilio mailgun slack github gitlab`)}_?keys?`);

/** These are credentials only as the last word: `db_pass`, and not `pass_rate`. */
export const CREDENTIAL_AT_END = atEnd(
  'pass pat pw pin auth authorization authentication auth_string kubeconfig',
);

export const TOKEN = anywhere('[a-z]*token');

/** Cursors, request identifiers, a model's units and a blockchain's assets. */
export const HARMLESS_TOKEN = new RegExp(
  `${oneOf(`page paging pagination next prev previous after before marker list continuation
    continue cursor offset start starting sync delta change batch partition resume resumption scroll
    idempotency client client_request progress cancel cancellation consistency design stop max base
    quote input output from to buy sell`)}_?token$|^(?:page|cursor)$`,
);

const STORE = oneOf(`
  database db data_?source postgres(?:ql)? pg mysql mariadb mssql sql sqlalchemy jdbc odbc mongo(?:db)?
  redis valkey amqp rabbitmq nats mqtt broker smtp ldap s?ftp oracle snowflake redshift clickhouse
  cockroach(?:db)? cassandra couchdb neo4j elastic(?:search)? opensearch cloudinary`);

/** An address that usually has a password, or is one. */
export const CONNECTION = anywhere(`
  dsn conn(?:ection)?_?(?:str|string|ur[il]) ${STORE}_(?:conn|connection)
  ${STORE}_?ur[il] (?:webhook|hook|signed|presigned|sas|proxy)_?ur[il] (?:slack|discord|teams)_webhook`);

export const PAYMENT = anywhere(`
  cv[vc]2? ccv iban (?:credit|debit|payment|billing)_?card (?:card|cc)_?(?:number|num|no|code|pin|exp|expiry|expiration)
  bank_(?:account|routing) (?:account|acct|routing)_(?:number|num|no) sort_code`);

/** Numbers that are enough to pose as somebody. */
export const IDENTITY = atEnd(
  'ssn social_security(?:_number)? passport(?:_number)? (?:national|tax)_id drivers?_licen[cs]e(?:_number)?',
);

export const PERSONAL = atEnd(`
  e_?mail(?:_address)? (?:tele)?phone(?:_number)? dob date_of_birth birth_?(?:date|day)
  (?:first|last|full)_name (?:home|street)_address`);

/** What a routing key, or the key of a record, belongs to. Any vendor's name may own a secret one. */
export const ORDINARY = atEnd(`
  project issue epic story ticket task board sprint space workspace team group org organization
  organisation tenant customer company site store shop region zone cluster namespace environment env
  repo repository branch component module package plan build job run pipeline workflow step stage
  partition shard routing route sort range hash primary foreign unique composite index row column
  table dataset database collection entity record item entry object file folder bucket s3 blob asset
  resource document doc page content template cache redis lookup search filter query join map dedupe?
  deduplication idempotency correlation ordering message event topic queue channel thread lock
  flag feature experiment segment metric config setting preference option property attribute field
  label tag meta metadata var variable parameter param translation locale language country category
  product type status state parent child source target destination old new start end next last
  public xcom context cell dc data_?center geo location placement affinity sticky sharding partitioning
  instance pool fleet domain realm market brand business unit department division
  chain catalog schema model dashboard report campaign order sku version release`);

/** Words that name a secret in some trades, and something plain in others. */
export const DOUBTFUL = atEnd(
  'pan sig signature salt pepper pem sas csrf xsrf assertion mfa 2fa webhook cardholder (?:card_)?exp(?:iry|iration)?_(?:month|year)',
);

/** What a description calls a credential. A bare "token" or "key" in a sentence says too little. */
export const DESCRIBED_TOKEN = anywhere(`
  (?:access|api|auth|authentication|authorization|oauth2?|refresh|bot|session|security|id)_token
  (?:github|gitlab|slack|discord|telegram|notion|figma|npm|vault|hugging_?face)_(?:token|pat)
  token_(?:used_)?(?:for|to)_(?:authenticat|authoriz)[a-z]+ authorization_header`);

/**
 * A part of every word above that makes a secret. Nearly every name and description has none, and
 * so needs no further look.
 */
export const STEM =
  /pass|secret|cred|pw|jwt|otp|bearer|mnemonic|phrase|cookie|account|token|code|key|auth|kubeconfig|pat|pin|dsn|conn|ur[il]|cv[vc]|ccv|iban|card|cc[\W_]?[ncpe]|routing|ssn|social|national|tax|acct|bank|psk|pem|assertion|seed|answer|signature|link|webhook|licen/i;
