import { describe, expect, test } from "vitest";
import { secretKindOf } from "./names";
import { loadProviderScanner } from "./providers";
import { merged } from "./span";
import { secretsInText, secretsInWords } from "./text";

const SECRET = "Zq7xK9mWv4Lp";
const { scan } = await loadProviderScanner();

/** In the cases, § is a secret and «…» marks any other text that must go. */
const spelt = (example: string): string => example.replaceAll("§", `«${SECRET}»`);
const unmarked = (example: string): string => spelt(example).replace(/[«»]/g, "");

function marked(text: string, spans): string {
  return merged([...spans, ...scan(text)]).reduceRight(
    (result, { start, end }) => `${result.slice(0, start)}«${result.slice(start, end)}»${result.slice(end)}`,
    text,
  );
}

function expectWords(examples: string[]): void {
  const words = examples.map(unmarked);
  const spans = secretsInWords(words);
  expect(words.map((word, i) => marked(word, spans[i] ?? []))).toEqual(examples.map(spelt));
}

function expectText(example: string): void {
  expect(marked(unmarked(example), secretsInText(unmarked(example)))).toBe(spelt(example));
}

describe("a variable", () => {
  test.each(
    `API_KEY_PROD API_KEY_OPENAI STRIPE_KEY_LIVE ENCRYPTION_KEY_V2 VAULT_DEV_ROOT_TOKEN_ID SECRET_ID WG_PRESHAREDKEY ROOTPW
    DBPW JWT_PRIVATE NEW_RELIC_LICENSE PLEX_CLAIM SNMP_COMMUNITY DB_PASSWORT S3_KEY PROXY_PASS TLS_SECRET API_TOKENS
    EXISTING_SECRET HASH_SALT DB_PSW DB_MDP OTP_SEED INVITE_CODE TOKEN_FOR_PUSH REDIS_KEY PASSWORD_EMAIL DB_PASSWORD_USER
    PASS_USER PASSWORD_LOGIN PASSWORD_SERVICE TOKEN_BACKEND TOKEN_MANAGER NTFY_TOPIC`.split(/\s+/),
  )("named %s loses a secret", (name) => expectWords([`${name}=§`]));

  test.each([
    "AWS_SECRET_ACCESS_KEY=«q9Tz4MDENGbPxRfiCYzLm3Vb8KwJalrXUtnFEM12»",
    "AWS_SECRET_ACCESS_KEY=«/k3/EXAMPLEKEYwJalrXUtnFEMMDENGbPxRfiCYz»",
    `HOOK=https://hooks.slack.com/services/T0001/B0001/«${"aB3".repeat(8)}»`,
    `DB_CREDENTIALS=«{"url":"postgres://u:p@h/db","x":"${SECRET}"}»`,
    `DB_CREDENTIALS=«postgres://u:p@h/db ${SECRET}»`,
    "DB_CREDENTIALS=postgres://u:§@h/db",
    `PASSWORD=«\`${SECRET}»`,
    `PASSWORD=«$(${SECRET}»`,
    `PASSWORD=«/${SECRET}»`,
    "MINIO_ROOT_PASSWORD=«hunter2.key»",
    `API_KEY=«${SECRET}.key»`,
    "CS=Password=«ab cd9»;Server=db",
    "URL=https://f.azurewebsites.net/api/x?a=1&code=§&b=2",
    "APPRISE=tgram://123456789:§/12345",
    "OTEL_EXPORTER_OTLP_HEADERS=x-honeycomb-team=§,Authorization=Basic §",
    "SFTP_USERS=foo:§:1001 bar:§:1002 baz::1003",
    "URL=postgres://app:«P@ss#rest»@db",
    "URL=postgres://app:«2024#Winter»@db:5432/x",
    "URL=postgres://app:«7/Qx9+abc»@db/x",
    "URL=postgres://app:«2024 winter»@db/x",
    "URL=http://bob:«123/abc»@proxy:3128",
    "URL=smtp://bob@corp.example:«a b»@mail:25",
    "URL=postgres://app:§@db/x?user=bob@corp.example",
    "URL=https://bob:§@git.example/users/bob@corp.example",
    "URLS=amqp://a:§@mq1,amqp://b:§@mq2",
    "URL=https://app:«$ecret/Qz7wKk»@git.example.com/x",
    "URL=postgres://app:«Xk9</Qz7w»@db/x",
    "URL=postgres://app:«123/Qz7w/»@db/x",
    "URL=postgres://app:«Xk9@Qz7w/»@db/x",
    "URL=https://deploy:«7/kQz9XwPb3Lm»@git.example.com/r.git",
    "ADMIN_LOGIN=admin:«correct horse battery»",
    "MYSQL_PASSWORD_HOST=§",
    "DSN=root:«a/b:c@d»@tcp(db:3306)/x",
    "PASSWORD_USER=«sunshine»",
    "ADMIN_LOGIN=admin:§",
    "USERS=bob:«pw»,eve|«a,b»",
    "USER=bob;§",
    "NOTIFY=https://ntfy.sh/«alerts»",
    "NTFY_URL=https://push.lan/«alerts»",
    "HTTP_PROXY=bob:§@proxy",
    "BASIC_AUTH_USERS=bob:§",
    "REDIS_HOSTS=a:cache:6379:0:§,b:other:6379",
    "ALERT_WEBHOOK_URL=https://chat.lan/in/§?wait=true",
    "HEARTBEAT_URL=https://up.lan/api/push/«5bf66975-d4c7-4bf5-bcc8-b8d8a82ea278»",
    "NODE=https://mainnet.infura.io/v3/«9f3a7c1e5b8d2046a1c3e5f7092b4d6f»",
    "--webhook-url=https://bob:«hunter2»@chat.lan/in/§?token=«abc123»",
    "TO=gotify://push.lan/§",
    "BUS=nats://«hunter»@nats:4222",
    "SENTRY=https://§@o1.ingest.sentry.io/5",
    "https_proxy=http://bob:§@proxy:3128",
  ])("loses only its secret: %s", (example) => expectWords([example]));

  test.each([
    "SSH_KEY=/Users/bob/.ssh/id_rsa",
    "SSH_KEY=/Keys/DeployKey",
    "PWD=/App",
    "DB_PASSWORD=vault:secret/data/db#password",
    "DB_PASSWORD=op://prod/db/password",
    "API_KEY=projects/123/secrets/api/versions/latest",
    "REDIS_KEY=jobs:queue",
    "REDIS_HOSTS=a:cache:6379,b:other:6379",
    "WEBHOOK_URL=https://n8n7x2y.example.com/api/v2/incoming-notifications",
    "HEALTHCHECK_URL=http://localhost:8080/healthz",
    "COMMIT_URL=https://git.lan/a/commit/9f3a7c1e5b8d2046a1c3e5f7092b4d6f",
    "HEALTHCHECK=/usr/local/bin/checkMyService",
    "TOKEN_SERVICE=token-svc:8080",
    "PASSWORD_RESET_EMAIL=no-reply@corp.example",
    "SECRET_BACKEND=aws-secrets-manager",
    "TOKEN_STORE=org.example.FileTokenStore",
    "CREDENTIALS_USERNAME=bob",
    "MATRIX_USER=@bot:matrix.org",
    "KAFKA_SUPER_USERS=User:admin;User:broker",
    "LIB=git+ssh://git@gitlab.corp:2222/team/lib.git@v1.2",
    "URL=http://kibana:5601#/discover?q=@timestamp",
    "PASSWORD_EMAIL_SUBJECT=Reset your password",
    "PASSWORD_SVC_SERVICE_HOST=10.0.0.7",
    "USER=1000:1000",
    "APP_USER=app:app",
    "RUN_AS_USER=app:web",
    "SERVICE_ACCOUNT=system:serviceaccount:shop:api",
    "LOGIN=https://idp.example/login",
    "URL=http://api:8080/users/bob@corp.example",
    "URL=mongodb://a:27017,b:27017/x?appName=job@node",
    "URL=docker://registry:5000/app@sha256:9f86",
    "URL=redis://cache:6379 bob@corp.example",
    "URL=http://[::1]:80/@me",
    "PASSWORD_ENCODER=bcrypt",
    "RANDOM_SEED=1234567",
    "EXIT_CODE=137",
    "TLS_KEY=server.key",
    "PASSWORD=$(DB_PASSWORD)",
    "DB_CREDENTIALS=postgres://u:[redacted-abcdef-1]@h/db",
    "TOKEN_SVC_PORT=tcp://10.0.0.7:80",
    "TOKEN_SVC_PORT_80_TCP=tcp://10.0.0.7:80",
    "TOKEN_SVC_PORT_80_TCP_PROTO=tcp",
    "TOKEN_SVC_PORT_53_UDP_ADDR=10.0.0.7",
    "PASSWORD_SVC_SERVICE_PORT_HTTP=8200",
    "MAX_TOKENS=409600",
    "ALLOW_EMPTY_PASSWORD=Y",
    "NGINX_PROXY_PASS=http://backend:8080",
    "OAUTH_TOKEN_URL_V2=https://idp/token",
    "SALT_MASTER=salt.corp.lan",
    "PASSWORD_HASHER=argon2id",
    "S3_KEY=backups/2024/db.tar.gz",
    "EXISTING_SECRET=pg-creds",
    "IMAGE_PULL_SECRETS=regcred",
    "ACCEPT_LICENSE=accept",
    "APP_LICENSE=Apache-2.0",
    "HTTP_PROXY=http://proxy:3128",
    "--tls-secret=ingress/wild",
    "--leader-key=my-lock",
    `checksum/secret=${"9f86d081".repeat(8)}`,
    "traefik.http.routers.token.rule=Host(`t.lan`)",
    "traefik.http.routers.pass.entrypoints=websecure",
    "/password:/run/password:ro",
  ])("stays: %s", (example) => expectWords([example]));
});

test.each(["SandboxKey", "SnapshotKey", "topologyKey", "SecretID", "license", "org.opencontainers.image.licenses"])(
  "%s is no secret name",
  (name) => expect(secretKindOf(name)).toBeNull(),
);

test.each([
  "data: username=a,password=§: denied",
  "login with password=§, then failed",
  "PGPASSWORD=«hunter2!» psql",
  "token: not found",
  "cannot reach mysql://app:«two words»@db/x, giving up",
  "redis://:§@cache:6379 refused the job of bob@corp.example",
  "run --db postgres://app:«Xk9@Qz7 w4r»@db/x",
  "see http://wiki:8080 or write to bob@corp.example",
  "see http://wiki:${PORT}/x or write to bob@corp.example",
  "psql 'postgres://app:«a@b c»@db' --user bob@corp.example",
  "<url>http://u:§@h</url><mail>a@b</mail>",
  "export OTEL_EXPORTER_OTLP_HEADERS=team=§,other=§; run",
  "[auth]: 3 attempts",
  "export AWS_SECRET_ACCESS_KEY=«r1Tz4MDENGbPxRfiCYzLm3Vb8KwJalrXUtnFEM34»; run",
  '[{"name":"DB_PASSWORD","value":"§"},{"name":"HOST","value":"db"},{"name":"A',
  '[{"name":"DB_PASSWORD","value":"§',
  '[{\\"name\\":\\"DB_PASSWORD\\",\\"value\\":\\"§\\"},{',
  '{"host":"db","password":"§',
  "- name: DB_PASSWORD\n  value: §\n",
  `gitlab_rails['smtp_password'] = "§"`,
  "define('DB_PASSWORD', '§'); define('DB_HOST', 'db');",
  ':password => "§"',
  "app.exe /user:bob /password:§ /quiet",
  "Server=db; Password=«ab cd9»; Encrypt=true",
  '<add key="Password" value="§"/><add key="Host" value="db"/>',
  "db.auth('root', '§'); db.createUser({user:'a',pwd:'§'})",
  'PlainLoginModule required username="admin" user_admin="§" user_bob="§";',
  'user_name="bob"',
  "proxy_set_header X-Api-Key §; proxy_set_header Host $host;",
  "rootpw §\nsuffix dc=lan",
  "machine git.lan login bob password §",
  'echo "machine git.lan login bob password §" > .netrc',
  'echo "db:5432:*:app:§" > ~/.pgpass',
  'echo "sentinel auth-pass main §" >> s.conf',
  "scott/§@//db:1521/XE",
  "Server=db;Encrypt=Strict",
  "login failed password is too short",
  "echo root:§ | chpasswd",
  'echo "root:§"|sudo chpasswd',
  "echo § | docker login -u bob --password-stdin",
  "echo hello | cat; docker login --password-stdin",
  "htpasswd -nb bob § > /etc/users",
  "htpasswd -bc f bob §\nnginx",
  "--user default on >§ ~*",
  "app --password $(cat /run/p) --token `cat /run/t`",
  "PASSWORD=`cat /run/p` app",
])("text: %s", expectText);

test.each([
  "mc alias set s3 http://m:9000 admin §",
  "htpasswd -bc f bob §",
  "htpasswd -c f bob",
  "rabbitmqctl add_user bob §",
  "redis-cli AUTH §",
  "redis-cli -h cache AUTH bob §",
  "redis-server --user default on >§ ~*",
  "mysqladmin -u root password §",
  "aws configure set aws_secret_access_key §",
  "aws configure set region eu-west-1",
  "vault login §",
  "vault login -method=userpass username=bob",
  "sqlplus -s sys/§@XE",
  "mosquitto_passwd -b f bob §",
  "grafana-cli admin reset-admin-password §",
  "ngrok config add-authtoken §",
  "curl -b session=§ http://a",
  "curl -b jar.txt http://a",
  "lftp -u bob,§ ftp.lan",
  "ttyd -p 7681 -c bob:§ bash",
  "ss-server -p 8388 -k §",
  "snmpwalk -v2c -c § host",
  "unzip -P § a.zip",
  `jenkins-agent -url http://ci «${"9f86d081".repeat(8)}» agent1`,
  "mongod --auth --bind_ip_all --auth --keyFile /k --auth --wiredTigerCacheSizeGB 2",
  "app --password «-Zq7xK9mWv4Lp»",
  "openssl pkcs12 -passin pass:§",
  "k3s agent -t §",
  "turnserver --user=bob:§",
  "consul agent -encrypt=§",
  "smbclient -U bob%§ //nas/share",
])("as words and as a script: %s", (example) => {
  expectWords(example.split(" "));
  expectText(example);
});

test.each([
  "panic: bad config {Host:db User:app Password:§ Port:5432}",
  "config &{Token:§ Retries:1}",
  "Command '['mysqldump', '--password', '§']' returned non-zero exit status 2.",
  "Command '['psql', '--password', '--host', 'db']' failed",
  "Access denied for user 'app'@'10.0.0.1' (using password: YES)",
])("a log that prints a value: %s", expectText);

test.each([
  "https://hooks.slack.com/services/T0001/B0002/«Zq8xK2mP9vLw»",
  "SLACK=«xoxb-1234-Zq8xK2mP»",
  "https://ntfy.sh/«Docs-x8f3k2»",
])("a short token, or one that only its case tells from a word, is found in %s", expectText);

test.each([
  "db:\n  password: &pw §\n  user: app",
  "db:\n  password: !!str §\n",
  "db:\n  password: >-\n    §\n  user: app",
  "db:\n  token: |\n    «first line»\n\n    «- second: 1»\nuser: app",
  "db:\n  password:\n    §\n  user: app",
  "db:\n  password:\t§\n",
  "db:\n  password:    §\n",
  "db:\n  password: «correct horse 9» # rotated\n",
  "users:\n- name: a\n  passwords:\n  - §\n  - «other-Pw1»\n- name: b",
  "db:\n  password:\n    valueFrom: vault\n",
  "secrets:\n  - db_password\n",
  "secrets: [db_password]\n",
  "db:\n  passwords: [§, '«other Pw1»']\n  user: app",
  "db:\n  passwords: [ # old first\n    §,\n    «other Pw1» # the new one\n  ]\n  user: app",
  "api_keys:\n  - §\nport: 80",
  "tokens: [{name: a}]\n",
  "tokens: ['§', '«k2Def8Uvw66»']",
  "tokens: ['§', '«k2Def8Uvw66»', ",
  "{'tokens': ['§', '«k2Def8Uvw66»']}",
  'passwords = ["«k1]Abc9Xyz77»", "§"]',
  "auth:\n  tokens:\n  - «k1Abc9Xyz77»\n  # old\n  - §\n  mode: strict-1\n",
  "passwords:\n  alice: §\n  min_length: 12\n  bob: '«k2Def8Uvw66»'\nport: 80",
  "tokens:\n  - name: ci\n    password: «k1Abc9Xyz77»\n    about: nightly-1\n    value: §\n",
  "a: 1\nspecial_tokens:\n  - endoftext_marker\n",
  "api_keys:\n  - «k1Abc9Xyz77»\n  # old token: §\n  - «k2Def8Uvw66» # admin password=§\n  - «k3Ghi7Rst55»",
  "tokens: [\n  # was token=§\n  «k2Def8Uvw66»\n]",
  "passwords: [ # old\r\n  §\r\n]",
  "passwords:\r\n  - «k1Abc9Xyz77»\r\n  - §\r\n",
  "a: 1\npasswords: &t «[[Zq8wLm3Rt5]]»\n",
  "a: 1\npassword: !!str «[Xk29]fjqLm3»\n",
  "passwords: [\ndb_password: «Zq8w#Lm3Rt5»\nport: 80",
  "a: 1\npassword: [FILTERED]\n",
  'a: 1\nstop_tokens: ["<|im_end|>", "###"]\n',
  "tokens:\n  <<: *defaults\n",
  "passwords: [[redacted-abcd-1], §]\n",
  '{\n  "passwords": [\n    "§",\n    "«other-Pw1»"\n  ]\n}',
  "db:\n  password: ${DB_PASSWORD}\n",
  '{\n  "password": "§",\n  "user": "a"\n}',
  '{\n  "password": null,\n  "user": "a"\n}',
])("YAML inside a text: %j", expectText);
