export type SecretKind =
  | "private-key"
  | "provider-token"
  | "web-token"
  | "webhook"
  | "authorization"
  | "url-password"
  | "command-password"
  | "cookie"
  | "signature"
  | "password"
  | "named-secret";

/**
 * A place where a credential stands. Every repetition is bounded, or ends where the next match would begin, so the
 * time is linear in the text.
 */
export interface Shape {
  readonly kind: SecretKind;
  /** It is tried only on a text that holds one of these, in any case. Compiling all would cost the hook 10 ms. */
  readonly hints: readonly string[];
  /** Its group `value` ends the match. `name` is what the text calls it, and `quote` is what opens it. */
  readonly pattern: () => RegExp;
  /** The pattern counts only inside matches of this. */
  readonly within?: () => RegExp;
  /** In place of hints: a quick test that every match passes. */
  readonly needs?: RegExp;
}

const { raw } = String;
const SPACE = raw`[^\S\n]`;
/** Also as it stands inside a JSON string. */
const QUOTE = raw`\\{0,3}["'\x60]`;
const QUOTED = raw`(?<=")(?![\s),;+])(?:[^"\\\n]|\\[^"\\n]){1,4000}|(?<=')(?![\s),;+])[^'\n]{1,4000}|(?<=\x60)[^\x60\s]{1,4000}`;
/** Between two words of a command, typed or as a JSON list. */
const NEXT_WORD = raw`(?:${SPACE}{1,8}|${QUOTE},\s{0,12}(?=${QUOTE}))`;
const ARGUMENT = raw`(?<quote>${QUOTE})?(?<value>${QUOTED}|[^\s"'\x60\\-][^\s"'\x60\\]{0,4000})`;
const ASSIGNED = raw`(?<quote>${QUOTE})?(?<value>${QUOTED}|[^\s"'\x60\\=:>&;,([{](?:[^\s"'\x60\\&;,]|[&;,](?![\s"'\x60\\&]|$|[\w ]{1,40}=)){0,4000})`;
/** `=`, `:`, `:=` or `=>`, after a closing quote, Markdown's stars, a type or a prompt's default. */
const ASSIGNS = raw`(?:${QUOTE}\]?|\*\*|: ?&?(?:str|string)| \[[\w*]{1,24}\])?${SPACE}{0,40}(?:=>|:=|[:=])(?:\*\*(?= ))?${SPACE}{0,40}`;
const NAME_ENDING = raw`(?:[-_]?(?:key|base|value|prod|production|live|staging|dev|\d{1,2})){0,2}`;
const PASSWORD = "pass(?:word|wd|phrase)|(?<![a-z])(?:pwd|pass)";
const KEY_USES =
  "api|access|account|private|secret|signing|encryption|master|license|client|auth|app|subscription|admin|role";
const SECRET = `secret|token|credentials?|(?:${KEY_USES})[-_ .]?key(?:-data)?|(?<![a-z])auth`;

const PROVIDER_PREFIXES = [
  "[spr]k[-_]|gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|xox[a-z]-|xapp-|npm_|hf_|pypi-|gsk_|xai-|pplx-|r8_",
  raw`AIza|ya29\.|GOCSPX-|whsec_|shp(?:at|ca|pa|ss)_|lin_api_|ntn_|glsa_|glc_|hv[sbr]\.|dckr_pat_|figd_|vc[piark]_`,
  raw`do[opr]_v1_|sbp_|sb_secret_|sntry[su]_|tskey-|ops_ey|dapi(?=[\da-f]{32})|SG\.[\w-]{22}\.|AGE-SECRET-KEY-|\d{8,10}:AA`,
  raw`nvapi-|tvly-|ATATT3|PMAK-|dp\.(?:st|pt|sa)\.(?:\w{1,20}\.)?|1//0|fm2_|sq0(?:atp|csp)-|pat-(?:na|eu)1-|xkeysib-`,
  raw`pscale_(?:tkn|pw)_|re_(?=[^\W_]{8}_[^\W_]{24}\b)|(?:rnd|napi)_(?=[^\W_]{24})`,
].join("|");
/** In JSON text a line starts after the letter of `\n`. The test comes last, as a pattern that opens with letters is ten times as fast. */
const atWordStart = (words: string): string => raw`(?:${words})(?<=(?:\b|\\[nt])(?:${words}))`;

/** Even to build them all takes a millisecond. */
function onDemand(source: string, flags = "g"): () => RegExp {
  let regex: RegExp | undefined;
  return () => (regex ??= new RegExp(source, flags));
}

const shape = (kind: SecretKind, hints: string, source: string, flags?: string): Shape => ({
  kind,
  hints: hints.split("|"),
  pattern: onDemand(source, flags),
});

/** A password that only the program's name gives away: `-p` is a port or a parent to most others. */
function option(programs: string, before: string): Shape {
  // A `;` or `|` between quotes ends no command.
  const quoted = raw`(?<=\s)(?:"[^"\n]{0,2000}"|'[^'\n]{0,2000}'|\\"[^"\n]{0,2000}\\")`;
  const restOfCommand = raw`(?:${quoted}|\\\r?\n|(?!\s(?:&&|\|\|?)\s|;\s)[^\n]){1,8000}`;
  return {
    ...shape("command-password", programs, raw`(?<=[\s"'])(?:${before})${ARGUMENT}`),
    within: onDemand(raw`${atWordStart(programs)}(?=[a-z]{0,8}(?:(?<= )|[\s"']|\.exe))${restOfCommand}`),
  };
}

const USER = raw`(?:${QUOTE})?[^\s:"']{0,100}`;

/** Where two overlap, the earlier one names the kind. */
export const SHAPES: readonly Shape[] = [
  shape(
    "private-key",
    "private key",
    raw`(?<value>-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[^]*?(?:-----END [A-Z ]{0,40}-----|$))`,
  ),
  {
    ...shape(
      "provider-token",
      "",
      raw`(?<value>(?<name>${atWordStart(PROVIDER_PREFIXES)})[\w-]{16,}|\bA[KS]IA[A-Z\d]{16}\b)`,
    ),
    needs: /[\w-]{16}/,
  },
  shape("web-token", "eyj", raw`(?<value>eyJ(?<=(?:^|[^\w-]|\\[nt])eyJ)[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
  shape(
    "webhook",
    "hooks",
    raw`(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks)/(?<value>[\w/-]{20,})`,
  ),
  shape(
    "authorization",
    "bearer |basic |authorization",
    raw`(?:\b(?:Bearer|Basic) (?=[\w.~+/-]{0,200}[\d=])(?=\S{12})|[Aa]uthorization${ASSIGNS}(?:${QUOTE})?(?:[A-Za-z-]{3,12} |(?=[\w.~+/-]{0,200}\d)))(?<value>[\w.~+/=:-]{8,})`,
  ),
  shape("url-password", "@", raw`://(?<name>[^\s:/"']{0,100}):(?<value>[^\s/"']{1,200})(?=@)`),
  option(
    "curl|http |https |xh ",
    raw`(?:-[a-zA-Z]{0,6}[uU]|-a|--(?:proxy-)?user|--auth)(?:=|${NEXT_WORD})?${USER}:(?!//)`,
  ),
  // Many APIs take the key as the user's name, with no password.
  shape(
    "command-password",
    "curl",
    raw`\s(?:-u|--user)[ =](?:${QUOTE})?(?<value>[\w-]{16,200})(?=:(?:[\s"'\\]|$))`,
  ),
  option("mysql|mariadb|7z", "-p"),
  option(
    "sshpass|mongo|docker login|podman login|registry login|az login|oc login|cf login",
    raw`(?<!\bs(?:sh|cp)\s.{0,200})-p${NEXT_WORD}?`,
  ),
  option("redis-cli|valkey-cli", `-a${NEXT_WORD}`),
  option("sqlcmd|bcp|zip|unzip|mosquitto_", `-P${NEXT_WORD}?`),
  option("ldap", `-w${NEXT_WORD}`),
  option("smbclient", raw`-U${NEXT_WORD}?[^\s%]{1,100}%`),
  option("openssl|keytool", `pass:|-(?:store|key)pass${NEXT_WORD}`),
  {
    ...shape(
      "cookie",
      "cookie| -b ",
      raw`(?<=[\s:;"'])(?!(?:path|domain|expires|max-age|samesite|cookie)=)(?<name>[\w.-]{1,100})=(?<value>[^\s;"'\x60\\]+)`,
      "gi",
    ),
    within: onDemand(
      raw`(?:cookie(?:${QUOTE})?(?::| ?= ?(?=${QUOTE}))|\s(?:--cookie|-b(?= ["']))) ?(?:${QUOTE})?[^\n"']{1,8000}`,
      "gi",
    ),
  },
  shape(
    "signature",
    "sig=|signature=|key=",
    raw`[?&;](?:sig|signature|X-(?:Amz|Goog)-Signature|key)=(?<value>[\w%+/=-]{16,})`,
    "gi",
  ),
  shape("password", "pass|pwd", `(?<name>${PASSWORD})${NAME_ENDING}${ASSIGNS}${ASSIGNED}`, "gi"),
  shape(
    "named-secret",
    "secret|token|credential|key|auth",
    `(?<name>${SECRET})${NAME_ENDING}${ASSIGNS}${ASSIGNED}`,
    "gi",
  ),
  shape("named-secret", "_key|_pat|_salt", `(?<name>_KEY|_PAT|_SALT)${ASSIGNS}${ASSIGNED}`),
  shape(
    "command-password",
    "pass|token|secret|key",
    raw`(?:--(?:[a-z]{1,12}-){0,2}(?:password|passphrase|pass|token|secret|api-?key|access-key)|requirepass|\bconfig(?:ure)? set [\w.:/-]{0,60}(?:secret_access_key|[tT]oken|password)|\blogin \S{1,100}\s{1,8}password)${NEXT_WORD}${ARGUMENT}`,
  ),
  // SQL, XML, a manifest's list of variables, and a sentence.
  shape(
    "password",
    "identified |password|secret|token|key",
    raw`(?:(?:identified (?:with \w{1,40} )?by|\bpassword) (?=')|<\w{0,20}(?:password|secret|token|apikey)>(?=[^<\n]{1,200}</)|(?:password|secret|token|_key)["']?,?\s{1,40}"?value"?[:=] ?|\b(?:password|api key|token) is:? (?=\S{0,40}\d))(?<quote>${QUOTE})?(?<value>${QUOTED}|[^\s"'<\\]{1,4000})`,
    "gi",
  ),
];

/** These are masked and never reported, as the place alone says too little of whether the value is live. */
export const LOOSE_SHAPES: readonly Shape[] = [
  shape(
    "command-password",
    "sudo -s|-stdin|passwd|secret |with-token",
    raw`\b(?:echo|printf)(?: -n| ['"]%s(?:\\n)?['"])? ${ARGUMENT}(?=(?:${QUOTE})? ?\|[^|\n]{0,200}?(?:sudo -S|password-stdin|passwd\b|secret (?:put|set)|--with-token))`,
  ),
  option("gh secret set", `(?:-b|--body)${NEXT_WORD}`),
  option("ssh-keygen", `-[NP]${NEXT_WORD}`),
  option("openssl enc", `-k${NEXT_WORD}`),
  option("security add-generic-password|security add-internet-password", `-w${NEXT_WORD}`),
  option("lftp", raw`-u${NEXT_WORD}[^\s,]{1,100},`),
  shape(
    "command-password",
    "securestring|net user|add_user|htpasswd",
    raw`(?:ConvertTo-SecureString(?: -String)?|\b(?:net user|add_user) \S{1,100}(?! /)|\bhtpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,100}) ${ARGUMENT}`,
  ),
  shape("url-password", "@tcp(|@unix(", raw`(?<=\w):(?<value>[^\s:"']{1,200})(?=@(?:tcp|unix)\()`),
  shape(
    "url-password",
    "sqlplus|:oracle:",
    raw`(?:sqlplus(?: -\w)? |:thin:)\w{1,100}/(?<value>[^\s@"']{1,200})`,
  ),
  // A token in place of a user's name, and a password with a slash that should have been escaped.
  shape("url-password", "@", raw`://(?<value>(?=[\w-]{0,200}\d)[\w-]{20,200})(?=@)`),
  shape("url-password", "@", raw`://\w{1,100}:(?!\d{1,5}/)(?<value>[^\s"'@]{1,200})(?=@\w)`),
  // A session cookie outside its header. Agents call their own sessions `sessionId` or `session_id`, and give them
  // a UUID, a date or a prefix.
  shape(
    "cookie",
    "sessionid|sessid|.sid",
    raw`(?:sessionid|SESS(?:ION)?ID|\.sid)${ASSIGNS}(?:${QUOTE})?(?<value>(?=[\w%.:+/-]{0,200}\d|[a-z]{16})[\w%.:+/=-]{6,400})`,
  ),
  shape(
    "cookie",
    "session|sid",
    raw`(?:session(?:[-_ ]?(?:id|cookie))?|\bsid)(?:${ASSIGNS}| is )(?:${QUOTE})?(?<value>(?=[a-z]{0,200}\d)(?=\d{0,200}[a-z])[a-z\d]{24,400})(?![\w./-]\w)`,
    "gi",
  ),
  // A line of `.pgpass`, and a password's hash.
  shape("password", ":5432:", raw`:5432:[\w*-]{1,64}:[\w*-]{1,64}:(?<value>[^\s"'\\]{1,200})`),
  shape("password", "$", raw`(?<value>\$(?:[156y]|2[aby]|apr1|argon2i?d?)\$[\w=,./+$]{30,200})`),
  shape(
    "private-key",
    "private-lines",
    raw`Private-Lines: \d+(?:\s|\\[rn]){1,2}(?<value>[^]+?)(?=(?:\s|\\n)Private-MAC|$)`,
  ),
  // "-----BEGIN " in base 64, then "PRIVATE" at any of its three offsets.
  shape(
    "private-key",
    "ls0tls1crudjti",
    raw`(?<value>LS0tLS1CRUdJTi\w{0,16}(?:UFJJVkFU|BSSVZBVE|QUklWQVRF)[\w+/=]+)`,
  ),
];
