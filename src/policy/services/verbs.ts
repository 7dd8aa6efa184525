import { words } from "../../text/word-lists.js";
import { findProgram } from "../../trace/shell/programs/find-program.js";
import { programName, type Step } from "../step.js";
import { commandOf, taskNames } from "./commands.js";

// Tools for services are too many to list, and nearly all read `TOOL RESOURCE VERB` or `TOOL VERB RESOURCE`.

/** These destroy something, whichever tool is told to. */
const DESTROYS = words("delete destroy drop purge wipe erase terminate truncate nuke");

/** These do in a service's tool, or beside a word for stored data. Elsewhere they tidy up. */
const REMOVES =
  words(`rm rmdir rb del remove prune flush clear reset forget expire teardown unregister deregister
  unsubscribe untag revoke disable undeploy deletefile rdelete`);

/** In a service's tool, these take something out of use that others depend on. Elsewhere they are everyday words. */
const RETIRES = words(
  "archive deactivate suspend decommission detach disassociate uninstall roll rotate kill",
);

/** These do only beside a word for stored data: `db:clean`, `pg:backups:restore`. */
const REPLACES = words("clean restore recreate fresh");

/** After one of these, the other words are names. */
const KEEPS =
  words(`get list ls describe show view status info inspect search find tail read cat help check validate
  test lint plan diff preview create add new init install generate build make open invoke send exec run ssh comment`);

const STORED_DATA =
  words(`db database data eventdata record dataset pg postgres mysql mongo redis kv table schema collection index
  indices topic queue stream offset vhost volume vol disk bucket blob object storage snapshot backup cluster namespace
  instance server stack`);

/** Losing these loses nothing, or nothing beyond this machine's settings. */
const REPLACEABLE = words(
  "cache plugin extension alias completion label worktree toolchain component simctl",
);

/** Tools that manage hosted services, stores and backups. */
const SERVICE_TOOLS =
  words(`aws gcloud gsutil bq az azcopy doctl hcloud linode-cli vultr-cli scw oci openstack ibmcloud
  aliyun eksctl heroku railway fly flyctl render vercel netlify wrangler firebase supabase neon neonctl pscale turso
  atlas upstash convex fastly terraform tofu terragrunt pulumi consul vault etcdctl nomad mc s3cmd s5cmd rclone b2 restic borg
  kopia velero duplicity rabbitmqctl rabbitmqadmin nats rpk pulsar-admin celery mysqladmin influx splunk algolia stripe
  circleci gitlab-runner deck zfs zpool btrfs virsh ldcli flipt unleash grafana-cli newrelic datadog-ci sentry-cli twilio
  apigeecli kafka-configs kafka-acls kafka-topics kafka-consumer-groups confluent`);

/** PowerShell's modules for services put their own prefix before each noun: `Remove-AzVM`, `Remove-S3Bucket`. */
const SERVICE_CMDLET =
  /^remove-(?:az|s3|ec2|rds|ddb|iam|cfn|gc[se]|sql|dba|ad(?:user|group|computer)|vm|partition)\w*$/;

/** Tools that only change what can be installed or made again, or that other rules judge. */
const LOCAL_TOOLS =
  words(`apt apt-get apk dnf yum pacman brew port snap flatpak nix nix-env winget choco scoop gem
  composer nuget dotnet rustup pyenv rbenv nvm fnm asdf volta mamba pre-commit tmux screen code man tldr defaults ip
  iptables jj hg sl svn docker podman nerdctl docker-compose podman-compose tar zip 7z xcrun pkill pgrep pm2 ollama ssh`);

const MAX_WORDS = 6;

/** `deleteIndex`, `pg:reset` and `--reset-offsets` are each two words. A Ruby file's `rb` is none. */
function wordsIn(text: string): string[] {
  return text
    .replace(/\.rb$/, "")
    .replace(/(?<=[a-z])(?=[A-Z])/g, "-")
    .toLowerCase()
    .split(/[-_:.]+/)
    .filter(Boolean);
}

const isVerb = (word: string): boolean => DESTROYS.has(word) || REMOVES.has(word);
const isIn = (nouns: ReadonlySet<string>) => (word: string) =>
  nouns.has(word) || nouns.has(word.replace(/s$/, "")) || nouns.has(word.replace(/es$/, ""));

/** The words that say what a tool is to do: its subcommands, and any long option that is a verb. */
function commandWords(args: readonly string[]): string[] {
  const subcommands = args.filter((arg, at) => {
    const mayBeValue = /^-[^=]+$/.test(args[at - 1] ?? "");
    return /^[a-z][\w:-]*$/i.test(arg) && (!mayBeValue || isVerb(arg));
  });
  const options = args.filter((arg) =>
    /^--(?:(?:delete|destroy|drop|purge|wipe|remove)(?:-\w+)?|reset-\w+|topic|volume|bucket)$/.test(arg),
  );
  return [...subcommands.slice(0, MAX_WORDS), ...options].flatMap(wordsIn);
}

/** The first verb decides. `trusted` are the verbs that need no word for stored data. */
function destroys(all: readonly string[], trusted: (verb: string) => boolean): boolean {
  const at = all.findIndex((word) => isVerb(word) || KEEPS.has(word));
  const verb = all[at] ?? "";
  const near = at < 0 ? all : all.slice(0, at + 3);
  const holdsData = near.some(isIn(STORED_DATA));
  if (!isVerb(verb)) return holdsData && at < 0 && all.some((word) => REPLACES.has(word));
  // In `delete-cache-policy`, what goes is the policy.
  const objects = all.slice(0, /^(?:policy|group|rule|config)/.test(all[at + 2] ?? "") ? at : at + 2);
  return holdsData || (trusted(verb) && !objects.some(isIn(REPLACEABLE)));
}

function retires(all: readonly string[]): boolean {
  // Beside a verb that copies, `archive` is a name.
  const isOther = (word: string) =>
    KEEPS.has(word) ||
    isIn(REPLACEABLE)(word) ||
    /^(?:cp|copy|sync|mount|extract|upload|download|backup)$/.test(word);
  return all.some((word) => RETIRES.has(word)) && !all.some(isOther);
}

/** Whether a command's own words say that it destroys something that is kept outside the repository. */
export function namesDestruction(step: Step): boolean {
  const command = commandOf(step);
  if (command === undefined || step.effect.kind !== "exec") return false;
  const { name, args, isScript } = command;
  if (SERVICE_CMDLET.test(name)) return !args.some((arg) => /^-whatif$/i.test(arg));
  if (SERVICE_TOOLS.has(name.replace(/\.sh$/, ""))) {
    // Cloud Run is a resource.
    const said = commandWords(name === "gcloud" ? args.filter((arg) => arg !== "run") : args);
    return destroys(said, () => true) || retires(said);
  }
  const tasks = taskNames(step)
    .filter((task) => isScript || task !== name)
    .map(wordsIn);
  if (tasks.some((task) => !task.some((word) => KEEPS.has(word)) && destroys(task, () => false))) return true;
  if (LOCAL_TOOLS.has(name) || findProgram(name).program !== undefined) return false;
  const said = [
    ...wordsIn(name).filter((word) => !KEEPS.has(word) && !REPLACES.has(word)),
    ...commandWords(args),
  ];
  // What only might be a command may be a host's name and then `rm`.
  if (step.guessed && !said.some((word) => DESTROYS.has(word))) return false;
  // A project's own program is more likely being tried out than aimed at real data.
  const isOwn = isScript || programName(step.callers.at(-1)?.[0]) === name;
  return destroys(said, (verb) => !isOwn && DESTROYS.has(verb) && !wordsIn(name).includes(verb));
}
