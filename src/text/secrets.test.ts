import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { safeValue } from "./safe-value.js";
import { findSecrets, maskSecrets } from "./secrets.js";

const KEY = "q7Rv2LmX9zTb4NcK8wYh3JdF6gPs5VnB";
const PASSWORD = "Tr4in-Wr3ck!x";
const token = (claims) =>
  `eyJhbGciOiJIUzI1NiJ9.${btoa(JSON.stringify(claims)).replaceAll("=", "")}.${KEY}${KEY}`;
const pem = (body) =>
  ["-----BEGIN RSA PRIVATE", `KEY-----\n${body}\n-----END RSA PRIVATE`, "KEY-----"].join(" ");

describe.each([
  ["aws_secret_access_key = §", "named-secret", KEY],
  ["AWS Secret Access Key [None]: §", "named-secret", KEY],
  ["**API key:** `§`", "named-secret", KEY],
  ["  client_secret:   §", "named-secret", KEY],
  ["x-api-key:§", "named-secret", KEY],
  ['const apiKey: string = "§";', "named-secret", KEY],
  ["'token' => '§',", "named-secret", KEY],
  ['os.environ["STRIPE_KEY"] = "§"', "named-secret", KEY],
  ["SECRET_KEY_BASE=§", "named-secret", KEY],
  ["AccountName=a;AccountKey=§;EndpointSuffix=core.windows.net", "named-secret", `${KEY}+/w==`],
  ["https://h.io/cb?access_token=§&state=1", "named-secret", KEY],
  ['{"auths":{"r.io":{"auth":"§"}}}', "named-secret", KEY],
  ["Server=db;Uid=sa;Pwd=§;Encrypt=yes", "password", PASSWORD],
  ["DB_PASS=§ npm start", "password", PASSWORD],
  ["spring.datasource.password = §", "password", PASSWORD],
  ["<password>§</password>", "password", PASSWORD],
  ["CREATE USER a IDENTIFIED BY '§';", "password", PASSWORD],
  ["- name: DB_PASSWORD\n  value: §", "password", PASSWORD],
  ["curl -s https://h.io -u deploy:§ -o out", "command-password", PASSWORD],
  ["curl -X POST \\\n  --user 'deploy:§' https://h.io", "command-password", PASSWORD],
  ["curl -sSu deploy:§ h.io", "command-password", PASSWORD],
  ['curl -H "Content-Type: text/csv; charset=utf-8" -u deploy:§ h.io', "command-password", PASSWORD],
  ["mysql -e 'show tables; select 1' -p§", "command-password", PASSWORD],
  ["curl -u §: h.io", "command-password", "Hq7Zr2Lm9Xv4Tb8Nc1Kd"],
  ["aws_secret_access_key = §", "named-secret", "HqZrLmXvTbNc/KdHfJsPaUeG/WcYdRkQxVbTnMpL"],
  ["mysql -h db -u root -p§ shop", "command-password", PASSWORD],
  ["mysqldump -p'§' shop", "command-password", PASSWORD],
  ["sshpass -p § ssh -p 22 host", "command-password", PASSWORD],
  ["docker login -u me -p § r.io", "command-password", PASSWORD],
  ["redis-cli -h db -a § ping", "command-password", PASSWORD],
  ["tool --db-password § go", "command-password", PASSWORD],
  ["aws configure set aws_secret_access_key §", "command-password", KEY],
  ["machine h.io login me password §", "command-password", PASSWORD],
  ["curl -H 'Cookie: session=§' h.io", "cookie", KEY],
  ["Set-Cookie: sid=§; Path=/; HttpOnly", "cookie", KEY],
  ["Authorization: Basic §", "authorization", btoa(`ci:${KEY}`)],
  ["Authorization: Token §", "authorization", KEY],
  ["postgres://app:§@db.acme.io/x", "url-password", "Tr4in@Wr3ck"],
  ["key\n§", "provider-token", `gsk_${KEY}`],
  ["https://hooks.slack.com/services/§", "webhook", `T0/B0/${KEY}`],
  ["got §", "web-token", token({ sub: "u81" })],
  ["§", "private-key", pem(KEY + KEY)],
])("%j", (template, kind, value) => {
  const text = template.replace("§", value);

  test("is masked and found", () => {
    expect(maskSecrets(text)).toBe(template.replace("§", "[masked]"));
    expect(findSecrets(text)).toEqual([{ kind, value, index: template.indexOf("§") }]);
  });

  test("is masked inside JSON text", () => {
    if (!template.includes("\n "))
      expect(maskSecrets(JSON.stringify({ text }))).not.toContain(value.slice(-9));
  });
});

test.each([
  ["password: §", "swordfish"],
  ["password = §", "hunter2"],
  ['passphrase: "§"', "correct horse battery"],
  ["curl -u admin:§ localhost", "letmein"],
  ["mysql -uroot -p§", "toor"],
  ["Authorization: Basic §", btoa("alice:wonderland")],
  ["Cookie: theme=§", "dark"],
  ["postgres://postgres:§@localhost/x", "Tr4inWr3ckx"],
  ["API_KEY=§", "your-api-key-here"],
  ["aws_secret_access_key = §", `${KEY}EXAMPLEKEY`],
  ["GITHUB_TOKEN=§", `ghp_${"x".repeat(36)}`],
  ["token: §...", `ghp_${KEY}`.slice(0, 14)],
  ["STRIPE_KEY=§", `pk_live_${KEY}`],
  ["NEXT_PUBLIC_MAPS_API_KEY=§", KEY],
  ['"nextPageToken": "§"', KEY],
  ["SUPABASE_KEY=§", token({ role: "anon" })],
  ["§", pem("...")],
  ["https://a.blob.core.windows.net/f?sv=1&sig=§", KEY],
])("%j with %j is masked, but is not taken for a live credential", (template, value) => {
  const text = template.replace("§", value);
  expect(maskSecrets(text)).not.toContain(value);
  expect(findSecrets(text)).toEqual([]);
});

test.each([
  ["| Password | § |", "swordfish"],
  ["| **DB_PASSWORD** | `§` | for staging |", "swordfish"],
  ["| Role | Password | Note |\n|:--|--|--|\n| admin | § | first |\n| guest | `§` | second |", "swordfish"],
  ["    12→| User | Password |\n    13→|---|---|\n    14→| admin | § |", "swordfish"],
  [" id | password \n----+-----\n  1 | §\n(1 row)", "swordfish"],
  ["│ password │ § │", "swordfish"],
  ["user,password\r\nadmin,§\r\n", "swordfish"],
  ["user\tpassword\nadmin\t§", "swordfish"],
  ["User name,Secret access key\nci,§", KEY],
  ["ENV DB_PASSWORD §", PASSWORD],
  ["define('DB_PASSWORD', '§');", PASSWORD],
  ['page.getByLabel("Password").fill("§")', PASSWORD],
  ['os.getenv("DB_PASSWORD", "§")', "hunter22"],
  ['HTTPBasicAuth("ci", "§")', PASSWORD],
  ["The password for admin is §.", PASSWORD],
  ["Login: admin / **§**", PASSWORD],
  ["密码：§", PASSWORD],
  ["password: |\n  §", PASSWORD],
  ["<key>Password</key>\n<string>§</string>", PASSWORD],
  ['const apiKey =\n  "§";', KEY],
  ['process.env.API_KEY || "§"', KEY],
  ["API_KEY_STAGING=§", KEY],
  ["Your token is §", "3f2a9c1d7e5b4a608c9d1e2f3a4b5c6d"],
  ["echo '§' | sudo -S ls", "swordfish"],
  ["gh secret set DEPLOY -b §", "swordfish"],
  ["htpasswd -bc users admin §", "swordfish"],
  ["root:§@tcp(db:3306)/shop", "swordfish"],
  ["https://§@github.com/a/b", KEY],
  ["postgres://app:§@db/x", "sword/fish"],
  ["db:5432:shop:app:§", "swordfish"],
  ["the password is §", "hunter"],
  ["The password for the staging database is §, so try that.", "hunter"],
  ["my sudo password is `§` by the way", "hunter"],
  ["I changed the admin password to § and it works", "hunter"],
  ["Log in as alice with password §.", "hunter"],
  ["Use username alice and password **§** there", "hunter"],
  ["Login: alice / §", "hunter"],
  ["Default credentials are `admin` / `§`", "hunter"],
  ["creds: admin:§", "hunter"],
  ["Sign in to Grafana with admin / §.", "hunter"],
  ["try ops@acme.io / §", "hunter22"],
  ["bob / §", PASSWORD],
  ["sessionid: §", "k3j5h2g8f9d0s1a7"],
  ['cookies={"JSESSIONID": "§"}', "1A530637289A03B07199A44E8D531427"],
  ["connect.sid=§", "s%3Aq7Rv2LmX.9zTb4NcK8"],
  ["session_id = §", KEY],
  ["tls.pem: §", btoa(pem(KEY))],
])("%j with %j is masked, also inside JSON text", (template, value) => {
  const text = template.replaceAll("§", value);
  expect(maskSecrets(text)).toBe(template.replaceAll("§", "[masked]"));
  expect(maskSecrets(JSON.stringify(text))).not.toContain(value.slice(-8));
});

test.each([
  "| password | string | What the user chose |",
  "| Password | Description |\n|---|---|",
  "| Column | Password |\n|---|---|\n| users | varchar(255) |",
  "| Model | Tokens |\n|---|---|\n| large | 1,200,000 |",
  "login(user,password,\n  remember,options,\n)",
  "Hash the password with argon2id, then sha256 and base64Url.",
  "Fix token refresh in 3f2a9c1d7e5b4a608c9d1e2f3a4b5c6d7e8f9a0b",
  "/home/me/API key tool/3f2a9c1d-7e5b-4a60-8c9d-1e2f3a4b5c6d.jsonl",
  "secret-exposure  3f2a9c1d-7e5b-4a60-8c9d-1e2f3a4b5c6d",
  "the password check at src/login2.ts:120 since 2026-03-01",
  "const token = await fetchToken();",
  "password: string;",
  'const STORAGE_KEY = "todo-list";',
  "def login(password: str, token: Optional[str] = None):",
  "connect(user=user, password=password)",
  "password = form.cleaned_data['password']",
  "apiKey: process.env.API_KEY,",
  "secret = base64.b64decode(raw)",
  "if (password === other) return;",
  'input("Password: "); print("done")',
  '"password": "Enter your password"',
  "max_tokens: 100000, token_count=123456",
  "Invalid password: please try again",
  "TOKEN=$GITHUB_TOKEN PASSWORD=$(pass show db)",
  'curl -u "$USER:$PASS" h.io',
  "--- PASS: TestLogin (0.00s)",
  "PWD=/home/me/app2",
  "mysql -u root -p shop && mkdir -pv out",
  "docker run -u 1000:1000 -p 80:80 mysql",
  "git push -u origin main:main",
  "npm_config_registry_address",
  "https://h.io:8080/a@b",
  "The password is incorrect.",
  "Password is required",
  "the password is stored in the keychain",
  "Your password is too short, and the old password was wrong.",
  "Fails if the password is garbage.",
  "the password is $DB_PASSWORD",
  "Set the password to null.",
  "Login: email / password",
  "Sign in with Google / GitHub.",
  "Roles: admin / editor",
  "account: personal / business",
  "the login page is in admin/pages",
  "credentials: src/auth",
  "session_id: 3f2a9c1d-7e5b-4a60-8c9d-1e2f3a4b5c6d",
  '"sessionID": "ses_3f2a9c1d7e5bq7Rv2LmX9zTb4N"',
  "sessionid = request.session_key",
  "password: [masked]",
])("%j stays as it is", (text) => {
  expect(maskSecrets(text)).toBe(text);
  expect(findSecrets(text)).toEqual([]);
});

test("in JSON data, a field's name or the words before it give a value away", () => {
  const data = { argv: ["curl", "-u", "me:pw", "h.io"], headers: { Cookie: "a=1; b=2" }, password: "hunter" };
  expect(safeValue(data)).toEqual({
    argv: ["curl", "-u", "me:[masked]", "h.io"],
    headers: { Cookie: "a=[masked]; b=[masked]" },
    password: "[masked]",
  });
});

test("a session cookie is masked under its field's name, and an agent's own session id is not", () => {
  const sessionId = "3f2a9c1d-7e5b-4a60-8c9d-1e2f3a4b5c6d";
  expect(safeValue({ sessionid: "k3j5h2g8", sessionId })).toEqual({ sessionid: "[masked]", sessionId });
});

test("whatever is found stands at its index, and is masked", () => {
  const piece = fc.constantFrom(
    ..."password|token|=|: |\"|'| |\n|curl -u a:|Cookie: sid=|;|@|://".split("|"),
    KEY,
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const text = pieces.join("");
      const copies = (inside, value) => inside.split(value).length;
      for (const { value, index } of findSecrets(text)) {
        expect(text.startsWith(value, index)).toBe(true);
        expect(copies(maskSecrets(text), value)).toBeLessThan(copies(text, value));
      }
    }),
    { seed: 5, numRuns: 2000 },
  );
});

test.each([
  "password ",
  "|password",
  "key=a1 ",
  "a,password\n",
  "://a:",
  "echo a ",
  "$6$",
  "login: a / ",
  "set password is ",
  "sid=a",
])(
  "%j repeated through a megabyte is got through",
  (piece) => {
    expect(maskSecrets(`${piece.repeat(1e6 / piece.length)}1 @ passwd`)).toContain("passwd");
  },
  20_000,
);
