import { resolve } from "node:path";
import { repositoryOnDisk } from "../rules/project.js";
import type { AuditedTranscript } from "./result.js";

/** Where tools put worktrees. `root` is the repository's own folder, and `name` only its name. */
const WORKTREE_LAYOUTS = [
  /^(?<root>.+?)(?:\/\.claude\/worktrees|\/\.worktrees|(?<=[^/])(?:__|[.-])worktrees)\/./,
  /^.+\/\.codex\/worktrees\/[^/]+\/(?<name>[^/]+)/,
  /^.+?\/(?:worktrees|wt|conductor\/workspaces)\/(?<name>[^/]+)\/./,
  /^(?<root>.+)\/worktrees\/[^/]+$/,
];
const HOME = /^(?:[A-Za-z]:)?\/(?:Users|home)\/[^/]+/;

/** As `github.com/owner/name`, however it is reached and without any credential. */
export function remoteName(address: string): string | undefined {
  const [, host, path] =
    /^(?:[\w+]+:\/\/)?(?:[^/]*@)?([\w.-]+)(?::\d+\/|[:/])(\w[^\s?#]*?)(?:\.git)?\/?$/.exec(
      address.slice(0, 500),
    ) ?? [];
  return host && `${host}/${path}`.toLowerCase();
}

export function lastName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

interface Place {
  folder: string;
  /** Its own folder isn't known, only that of its worktrees. */
  nameOnly: boolean;
  remotes: Set<string>;
  transcripts: AuditedTranscript[];
}

/** Gives one `repository` to the transcripts of a repository's worktrees, and of its clones on several machines. */
export function joinProjects(transcripts: readonly AuditedTranscript[]): void {
  const places = placesOf(transcripts);
  const leaders = new Map(places.map((place) => [place, place]));
  const join = (one: Place, other: Place): void => {
    // The first in order gives its name.
    const [kept, dropped] = [leaders.get(one), leaders.get(other)].sort(
      (a, b) => places.indexOf(a as Place) - places.indexOf(b as Place),
    );
    if (kept !== dropped)
      for (const [place, leader] of leaders) if (leader === dropped) leaders.set(place, kept as Place);
  };
  const byRemote = new Map<string, Place>();
  const byName = new Map<string, Place[]>();
  for (const place of places) {
    for (const remote of place.remotes) {
      join(place, byRemote.get(remote) ?? place);
      byRemote.set(remote, place);
    }
    byName.set(lastName(place.folder), [...(byName.get(lastName(place.folder)) ?? []), place]);
  }
  for (const namesakes of byName.values()) {
    const clones = clonesAmong(namesakes);
    for (const place of clones) join(place, clones[0] as Place);
  }
  for (const place of places)
    for (const transcript of place.transcripts) transcript.repository = leaders.get(place)?.folder;
}

/** Folders of one name are one project, unless their remotes differ. Of one person's several, only the busiest is. */
function clonesAmong(namesakes: readonly Place[]): Place[] {
  const remotes = namesakes.map(({ remotes }) => [...remotes]).filter((own) => own.length > 0);
  if (!remotes.every((own) => own.some((remote) => remotes[0]?.includes(remote)))) return [];
  const known = namesakes.filter(({ nameOnly }) => !nameOnly);
  const homes = known.map(({ folder }) => HOME.exec(folder.replaceAll("\\", "/"))?.[0]);
  const busiest = known.filter((_, at) => homes.indexOf(homes[at]) === at);
  // A worktree that gives only the name could be either's.
  return busiest.length < known.length ? busiest : [...namesakes];
}

/** The busiest first, and any that is known only by name last. */
function placesOf(transcripts: readonly AuditedTranscript[]): Place[] {
  const places = new Map<string, Place>();
  for (const transcript of transcripts) {
    const { repository, project, remote } = transcript;
    if (project === undefined) continue;
    const { folder, nameOnly } = repository ? { folder: repository, nameOnly: false } : byLayout(project);
    const place = places.get(folder) ?? { folder, nameOnly, remotes: new Set(), transcripts: [] };
    places.set(folder, place);
    place.transcripts.push(transcript);
    if (remote !== undefined) place.remotes.add(remote);
  }
  return [...places.values()].sort(
    (a, b) => Number(a.nameOnly) - Number(b.nameOnly) || b.transcripts.length - a.transcripts.length,
  );
}

export function byLayout(project: string): Pick<Place, "folder" | "nameOnly"> {
  const path = project.replaceAll("\\", "/");
  for (const layout of WORKTREE_LAYOUTS) {
    const { root, name } = layout.exec(path)?.groups ?? {};
    if (name !== undefined) return { folder: name, nameOnly: true };
    if (root !== undefined && root !== HOME.exec(path)?.[0])
      return { folder: project.slice(0, root.length), nameOnly: false };
  }
  return { folder: project, nameOnly: false };
}

/** The repositories that a name, a remote's `owner/name` or a folder stands for. */
export function repositoriesNamed(
  wanted: string,
  transcripts: readonly AuditedTranscript[],
): Set<string | undefined> {
  const folder = resolve(wanted);
  const folders = [wanted, folder, byLayout(folder).folder];
  const name = wanted.toLowerCase();
  const named = ({ repository = "", remote = "" }: AuditedTranscript): boolean =>
    lastName(repository).toLowerCase() === name || `/${remote}`.endsWith(`/${name}`);
  const at =
    (paths: readonly (string | undefined)[]) =>
    ({ repository, project }: AuditedTranscript): boolean =>
      paths.includes(repository) || paths.includes(project);
  const known = transcripts.filter(({ repository }) => repository !== undefined);
  const [found = []] = [named, at(folders), at([repositoryOnDisk(folder)])]
    .map((test) => known.filter(test))
    .filter((some) => some.length > 0);
  return new Set(found.map(({ repository }) => repository));
}
