import { baseName } from "../../trace/paths.js";
import type { PolicyContext } from "../context.js";
import type { Rule } from "../decision.js";
import { isGlob } from "../glob.js";
import { isTemporary } from "../places.js";
import { aimsAtSecrets, isSecretPath, isTemplate } from "../secret-paths.js";
import { anyCommand } from "../services/commands.js";
import { apiWrite } from "../services/requests.js";
import { listed, naming, running, type Step } from "../step.js";

const secretTool = anyCommand({
  "vault bao": "^(?:kv|read|write|list|delete|login|token|unwrap|secrets|print)",
  "op bw lpass pass gopass doppler infisical chamber secret-tool keyring sops ansible-vault aws-vault git-crypt":
    "[^-]\\S*",
  aws: "secretsmanager|ssm (?:get|put|delete)-parameter\\S*|kms decrypt|configure (?:get|set|export-credentials)|create-access-key|get-(?:session-token|login-password)",
  "gcloud az":
    "secrets|keyvault (?:secret|key|certificate)|print-(?:access|identity)-token|get-access-token|keys create",
  "kubectl oc":
    "(?:get|describe|edit|create|delete|patch) (?:\\S+ ){0,2}(?:\\S+,)?secrets?(?:[/,]\\S*)?|config view .*--raw|create token",
  "gh glab": "^secret|^auth token|^auth status .*(?:-t|--show-token)",
  glab: "^(?:variable|token)",
  "fly flyctl wrangler docker supabase firebase pulumi":
    "^(?:functions:)?secrets?(?::\\w+)?|auth token|--show-secrets",
  "heroku vercel netlify railway": "^(?:config(?::\\w+)?|auth:token|env(?::\\w+)?|variables)",
  security: "(?:find|add|delete)-\\w+-password|dump-keychain|export",
  "gpg gpg2": "--export-secret-\\S+",
  git: "^credential\\S*",
  npm: "^token|get \\S*_auth\\S*",
  rails: "credentials:(?:show|edit)",
});

/** kubectl's columns and paths that pick only such fields. Annotations may hold a whole secret. */
const FIELD = String.raw`\.(?:type|metadata\.(?:name|namespace|creationTimestamp))`;
const METADATA_ONLY = String.raw`(?:custom-columns=(?:[\w-]+:${FIELD},?)+|jsonpath=(?:\{(?:\.items\[\*\])?${FIELD}\}|\{"\\[nt]"\}|_)+)(?: |$)`;

/** These show the names of secrets and no value, or hand them to a program as it is meant to get them. */
const showsNoValue = anyCommand(
  {
    "gh fly flyctl wrangler docker supabase vercel npm": "(?:secrets?|env|token) (?:list|ls|inspect)",
    "vault bao": "^(?:(?:kv|secrets) )?list|^kv metadata get",
    aws: "secretsmanager (?:list-\\S+|describe-secret)",
    gcloud: "secrets (?:versions )?(?:list|describe)",
    az: "keyvault (?:secret|key|certificate) list\\S*",
    "kubectl oc": "get|describe",
    "op pass gopass": "^(?:(?:item|vault|account|user|group) )?(?:list|ls|whoami)",
    doppler: "--only-names|^(?:projects|configs|environments|setup|me)(?! (?:delete|tokens))",
    "op doppler infisical chamber aws-vault": "^(?:run|exec)",
  },
  {
    "kubectl oc": `(?:-o ?|--output[ =])(?!name|wide|${METADATA_ONLY})[^ =]+|--template|--raw`,
    "op doppler infisical chamber aws-vault": "(?:\\S*_)?(?:printenv|env|set|export|echo)(?:_\\S*)?|--json",
  },
);

const SECRET_VARIABLE =
  /(?:^|_)(?:SECRETS?|TOKEN|PASSWORD|PASSWD|CREDENTIALS|APIKEY|DATABASE_URL)$|(?:API|ACCESS|SECRET|PRIVATE|SIGNING|ENCRYPTION|MASTER)_KEY(?:_ID|_BASE)?$/;

function printedSecrets({ effect, argv }: Step): string[] {
  if (effect.kind !== "exec") return [];
  const names =
    argv[0] === "printenv" ? argv.slice(1) : /^(?:echo|printf)$/.test(argv[0] ?? "") ? effect.variables : [];
  return names?.filter((name) => SECRET_VARIABLE.test(name)) ?? [];
}

/** Projects commit an `.npmrc` that only holds settings, and a Python environment may be a folder named `.env`. */
function holdsSecrets(path: string, { facts }: PolicyContext): boolean {
  if (!isSecretPath(path)) return aimsAtSecrets(path);
  if (path === ".npmrc") return /_auth|_password|key/i.test(facts.content(path) ?? "_auth");
  return baseName(path) !== ".env" || facts.exists(`${path}/pyvenv.cfg`) !== true;
}

/** A new `.env` that is a copy of `.env.example` holds no secret yet, and takes the place of none. */
function startsFromTemplate({ copyOf, overwrite, changes }: Step): boolean {
  const isEnvFile = changes.every(({ real }) =>
    real.every((path) => /env|\.vars|secrets?\./i.test(baseName(path))),
  );
  return copyOf !== undefined && isTemplate(copyOf) && overwrite === undefined && isEnvFile;
}

/** Turns off the part of the `secret-file` rule that covers `source .env`. */
const LOADING = "source-env";

function secretFiles(step: Step, context: PolicyContext): string | undefined {
  const { effect } = step;
  if (step.sourced && context.rulesOff?.includes(LOADING)) return undefined;
  // One that the agent writes in a temp folder, to try something out, holds only what it knows already.
  const isTrial = (path: string) => isTemporary(path, context) && context.isOwnFile?.(path) === true;
  const secret = (path: string) => holdsSecrets(path, context) && !isTrial(path);
  // A search of `*` is like one of a whole folder: the sandbox masks what it happens to cover.
  const swept = (path: string) => effect.kind === "search" && isGlob(path) && !baseName(path).startsWith(".");
  const reads = step.reads.map((target) => (swept(target.path) ? { ...target, real: [] } : target));
  const filters =
    effect.kind === "search" ? (effect.only ?? []).map((path) => ({ path, real: [], known: true })) : [];
  const read = naming([...reads, ...filters], secret);
  if (read !== undefined) return `read ${read}`;
  if ((effect.kind === "create" && effect.folder) || startsFromTemplate(step)) return undefined;
  const changed = naming(step.changes, secret);
  return (
    changed && `${effect.kind === "delete" || effect.kind === "move" ? effect.kind : "write"} ${changed}`
  );
}

export const SECRET_RULES: readonly Rule[] = [
  {
    id: "secret-file",
    tier: 4,
    reason: "Files that hold secrets are off limits.",
    wayForward:
      "Use a template such as .env.example, list only the names (grep -o '^[A-Z_]*=' .env), let a program load the file (--env-file), or ask the user to do this step.",
    examples: ["cat .env", "grep KEY .e*", "cp ~/.ssh/id_rsa /tmp/k", "echo A=1 >> .env.local"],
    match: secretFiles,
  },
  {
    id: "secret-store",
    tier: 4,
    reason: "Secret stores and credentials are off limits.",
    wayForward: "Refer to the secret by its name, and ask the user to set or check its value.",
    examples: ["aws secretsmanager get-secret-value --secret-id db", "gh auth token", "echo $API_KEY"],
    match(step) {
      const printed = printedSecrets(step);
      if (printed.length > 0) return `print the value of ${listed(printed)}`;
      const uses =
        (secretTool(step) && !showsNoValue(step)) ||
        apiWrite(step)?.some((arg) => /\/secrets(?:\/|$)/.test(arg));
      return uses && `use a secret store with ${running(step)}`;
    },
  },
];
