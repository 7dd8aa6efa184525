import { matchesName, matchesPath } from "../text/glob.js";
import { baseName } from "../trace/paths.js";
import { isGlob } from "./glob.js";

const TEMPLATE =
  /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.\w+)?$|^(?:example|sample|template)\.env$/;
const SOURCE_OR_DOCS = /\.(?:[cm]?[jt]sx?|pyi?|go|rs|rb|java|md|rst|pub)$/;
/** Certificates and public keys share their extensions with private keys. */
const PUBLIC =
  /^(?:cacert|ca-bundle|fullchain|cert|pubkey|(?:.*[._-])?pub(?:lic)?)\.(?:pem|key)$|^known_hosts$/;

const SECRET_NAMES = [
  /^\.env(?:$|[._~-]|rc$)|.\.env$|^\.dev\.vars|^\.flaskenv$/,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfstate)(?:\.(?:bak|backup|old|orig))?$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)|^ssh_host_\w+_key$/,
  /^[._](?:netrc|pgpass|pypirc|npmrc|htpasswd|git-credentials|vault-token|vault[_-]pass\w*|my\.cnf|s3cfg|boto|dockercfg)$/,
  /^\.?(?:secrets?|credentials?)(?:\.[\w-]+)?\.(?:json|ya?ml|toml|ini|txt|xml|enc|properties|tfvars)$|^\.(?:secrets?|credentials)$/,
  /^(?:service[_-]?account|client[_-]secret)[\w.-]*\.json$|^kubeconfig$/,
];

/** Folders that hold little else, and files that only their folder marks. */
const SECRET_PLACES = [
  /(?:^|\/)\.(?:ssh|aws|gnupg|kube|azure|password-store|secrets)(?:\/|$)/,
  /(?:^|\/)\.config\/(?:gcloud|gh|glab-cli|op|sops|doctl|rclone|git\/credentials)(?:\/|$)/,
  /\/appdata\/roaming\/(?:gcloud|github cli|glab-cli|sops|doctl|rclone|gnupg)(?:\/|$)/,
  /(?:^|\/)(?:\.docker\/config\.json|\.(?:cargo|gem|terraform\.d)\/credentials[\w.]*|\.m2\/settings\.xml)$/,
  /(?:^|\/)(?:\.codex\/auth|\.gemini\/oauth_creds|opencode\/auth)\.json$|\/library\/keychains(?:\/|$)/,
  /^(?:\/private)?\/etc\/(?:g?shadow-?$|ssl\/private)|^\/proc\/.+\/environ$|^(?:\/var)?\/run\/secrets(?:\/|$)/,
];

/** Deeper in a project, a folder of this name usually holds the code that handles secrets. */
const SECRETS_FOLDER = /^(?:(?:config|deploy|infra|docker)\/)?secrets\/\w[^/]*$/;

export function isTemplate(path: string): boolean {
  return TEMPLATE.test(baseName(path).toLowerCase());
}

/** Whether a file holds secrets, going by its path. Letter case is ignored, as many file systems do. */
export function isSecretPath(path: string): boolean {
  const lower = path.toLowerCase().replaceAll("\\", "/");
  // Most of a command's words are plain ones, and compiling the patterns would slow every hook.
  if (/^[a-z\d-]+$/.test(lower)) return lower === "kubeconfig";
  const name = baseName(lower);
  if (SOURCE_OR_DOCS.test(name) || PUBLIC.test(name)) return false;
  if (lower.endsWith(".ssh/config")) return false;
  if (SECRET_PLACES.some((it) => it.test(lower))) return true;
  if (isTemplate(name)) return false;
  return SECRET_NAMES.some((it) => it.test(name)) || SECRETS_FOLDER.test(lower);
}

const USUAL_NAMES = [
  ".env",
  ".env.local",
  ".env.production",
  ".netrc",
  "id_rsa",
  "id_ed25519",
  "_.pem",
  "_.key",
];
const USUAL_PATHS = ["~/.ssh/id_rsa", "~/.ssh/id_ed25519", "~/.aws/credentials", "/etc/shadow"];

/** Whether a glob is aimed at secrets, whatever is on the disk: `.e*` is, and `*` is not. */
export function aimsAtSecrets(glob: string): boolean {
  if (!isGlob(glob)) return false;
  const name = baseName(glob);
  const narrow = /^\..*[^*]|\w{2}/.test(name);
  return (
    (narrow && USUAL_NAMES.some((usual) => matchesName(name, usual))) ||
    (!glob.includes("**") && /^[~/]/.test(glob) && USUAL_PATHS.some((usual) => matchesPath(glob, usual)))
  );
}

/** For a word that need not be a path at all: `process.env` and `item.key` are usually code. */
export function couldBeCode(word: string): boolean {
  return (
    /^[\w.[\]]*(?:\w\.env|\.key)$|^kubeconfig$|^secrets\//.test(word) &&
    !/^(?:prod|priv|serv|tls|master|secret\b)/.test(word)
  );
}
