import type { Rule } from "../decision.js";
import { anyCommand } from "../services/commands.js";
import { runsDestructiveQuery } from "../services/queries.js";
import { deletesOverHttp } from "../services/requests.js";
import { namesDestruction } from "../services/verbs.js";
import { running } from "../step.js";

const NO_TRIAL = "(?!.*(?:test|tmp|temp|smoke|e2e|debug|probe))";

/** Tools that destroy data without a verb that says so. */
const wipingTool = anyCommand(
  {
    // Databases, and restores that empty them first.
    "dropdb dropuser pg_dropcluster pg_resetwal": ".*",
    pg_restore: "--clean|-[a-z]*c[a-z]*",
    "mongorestore mongoimport": "--drop",
    sqlite3: "\\.restore\\S*",
    "bq convex": "--replace(?:-all)?",
    // Containers' volumes.
    "docker podman nerdctl docker-compose podman-compose":
      "(?<!(?:exec|run) .*)(?:volume (?:rm|remove|prune)|(?:system|container|pod) prune|system reset|(?:down|rm) (?:.* )?(?:-[a-z]*v[a-z]*|--volumes)|(?:stack|service) rm)",
    // A container holds data of its own, unless its name says that it was for a trial.
    "podman docker nerdctl": `^(?:container )?rm ${NO_TRIAL}(?:.* )?(?:-[a-z]*f[a-z]*|--force)`,
    supabase: "stop .*--no-backup",
    // Mirrors, which delete what their source lacks, and moves, which delete the source.
    rsync: "--del(?:ete\\S*)?|--remove-source-files",
    rclone: "^(?:sync|bisync|move|moveto|cleanup|dedupe)",
    "gsutil gcloud": "rsync (?:.* )?(?:-[a-z]*d[a-z]*|--delete-unmatched\\S+)",
    "azcopy az s3cmd": "--delete-(?:destination(?![ =]false)|removed)",
    robocopy: "/mir|/purge|/move?",
    "tar zip": "--remove-files|--move",
    // Backups, and the state of infrastructure.
    borg: "compact|recreate",
    velero: "uninstall",
    "terraform tofu terragrunt": "force-unlock",
    pulumi: "^(?:stack import|cancel)",
    ansible: "\\S*state=absent\\S*",
    // Other version control.
    "hg svn": "^revert",
    // DNS records, addresses and keys, and rules that delete later.
    aws: "change-resource-record-sets .*\\bDELETE\\b.*|release-address|schedule-key-deletion|put-bucket-lifecycle\\S*|s3 mv s3:\\S+",
    nsupdate: ".*",
    // Disks.
    "mkfs mkfs.ext4 mkfs.ext3 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.ntfs mke2fs mkswap wipefs blkdiscard lvremove vgremove pvremove lvreduce format-volume clear-disk":
      ".*",
    "fdisk sfdisk gdisk sgdisk parted": "/dev/\\S+",
    "cryptsetup mdadm": "luksFormat|luksErase|--zero-superblock|--create",
    "zfs diskutil": "rollback|partitionDisk",
    format: "^[a-z]:",
    wsl: "--unregister",
    // Accounts, and a user's whole table of jobs.
    "userdel deluser": ".*",
    crontab: "-r|^(?:-|[^-]\\S*)$",
  },
  { "fdisk sfdisk gdisk sgdisk parted": "-l|--list|-p|print", crontab: "-l" },
);

const stoppingTool = anyCommand(
  {
    "shutdown reboot poweroff halt stop-computer restart-computer stop-service": ".*",
    systemctl: "stop|disable|mask|kill|poweroff|reboot|halt",
    "service rc-service": "stop",
    "nginx apachectl apache2ctl caddy rabbitmqctl pg_ctlcluster": "stop(?:_app)?|quit",
    "docker podman nerdctl": `^(?:container )?kill ${NO_TRIAL}[^-]\\S*`,
    "kubectl oc": "^(?:cordon|taint)",
    launchctl: "^(?:unload|bootout|disable) (?:-\\w )?(?:/Library|/System|system)\\S*",
    kill: "^-\\w+ -1$",
    "iptables ip6tables ufw": "--flush|^-F|^(?:disable|reset)",
    haproxy: "-s[tf]",
    "init telinit": "^[016]",
    "redis-cli valkey-cli mysqladmin": "shutdown",
    "aws gcloud az doctl":
      "(?:stop|reboot)-(?:db-)?(?:instances?|cluster)|(?:instances|vm) (?:stop|deallocate)|power-off",
  },
  { systemctl: "--user", "docker podman nerdctl": "-s|--signal" },
);

export const DATA_RULES: readonly Rule[] = [
  {
    id: "delete-data",
    tier: 3,
    reason: "It deletes data that git can't restore.",
    examples: [
      "psql -c 'DROP TABLE users'",
      "docker volume rm data",
      "heroku pg:reset",
      "curl -X DELETE https://shop.example/orders",
    ],
    match: (step, context) =>
      (wipingTool(step) ||
        namesDestruction(step) ||
        runsDestructiveQuery(step, context) ||
        deletesOverHttp(step)) &&
      `delete or rewrite data with ${running(step)}`,
  },
  {
    id: "stop-service",
    tier: 3,
    reason: "Others may depend on a machine or a system's service.",
    examples: ["systemctl stop nginx", "sudo reboot"],
    match: (step) => stoppingTool(step) && `stop a machine or a service with ${running(step)}`,
  },
];
