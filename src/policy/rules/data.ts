import type { Rule } from "../decision.js";
import { anyCommand } from "../services/commands.js";
import { runsDestructiveQuery } from "../services/queries.js";
import { deletesOverHttp } from "../services/requests.js";
import { namesDestruction } from "../services/verbs.js";
import { running } from "../step.js";

/** Tools that destroy data without a verb that says so. */
const wipingTool = anyCommand(
  {
    // Databases, and restores that empty them first.
    "dropdb dropuser pg_dropcluster pg_resetwal": ".*",
    pg_restore: "--clean|-[a-z]*c[a-z]*",
    "mongorestore mongoimport": "--drop",
    "bq convex": "--replace(?:-all)?",
    // Containers' volumes.
    "docker podman nerdctl docker-compose podman-compose":
      "(?<!(?:exec|run) .*)(?:volume (?:rm|remove|prune)|(?:system|container|pod) prune|system reset|(?:down|rm) (?:.* )?(?:-[a-z]*v[a-z]*|--volumes)|(?:stack|service) rm)",
    // A container holds data of its own, unless its name says that it was for a trial.
    "podman docker nerdctl":
      "^(?:container )?rm (?!.*(?:test|tmp|temp|smoke|e2e|debug|probe))(?:.* )?(?:-[a-z]*f[a-z]*|--force)",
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
    ansible: "\\S*state=absent\\S*",
    // DNS records.
    aws: "change-resource-record-sets .*\\bDELETE\\b.*",
    nsupdate: ".*",
    // Disks.
    "mkfs mkfs.ext4 mkfs.ext3 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.ntfs mke2fs mkswap wipefs blkdiscard lvremove vgremove pvremove lvreduce format-volume clear-disk":
      ".*",
    "fdisk sfdisk gdisk sgdisk parted": "/dev/\\S+",
    "cryptsetup mdadm": "luksFormat|luksErase|--zero-superblock|--create",
    "zfs diskutil": "rollback|partitionDisk",
    crontab: "-r",
  },
  { "fdisk sfdisk gdisk sgdisk parted": "-l|--list|-p|print" },
);

const stoppingTool = anyCommand(
  {
    "shutdown reboot poweroff halt stop-computer restart-computer stop-service": ".*",
    systemctl: "stop|disable|mask|kill|poweroff|reboot|halt",
    "service rc-service": "stop",
    "nginx apachectl apache2ctl": "stop|quit",
    "aws gcloud az doctl":
      "(?:stop|reboot)-(?:db-)?(?:instances?|cluster)|(?:instances|vm) (?:stop|deallocate)|power-off",
  },
  { systemctl: "--user" },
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
