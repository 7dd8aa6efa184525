import { words } from "../../../text/word-lists.js";
import type { Effect } from "../../effects.js";
import { isFile, outputTo } from "../operands.js";
import { Options } from "../options.js";
import { exec, opaque, type Program, type ProgramTable } from "../program.js";

const CURL_VALUED =
  words(`-o -H -X -d -F -T -u -A -b -c -e -m -w -x -K --output --header --request --data --form
  --upload-file --data-binary --data-raw --data-urlencode --json`);

const curl: Program = (call) => {
  const options = new Options(call.args, CURL_VALUED);
  const attached = options
    .values("-d", "--data", "--data-binary", "--data-urlencode", "--json", "-F", "--form")
    .flatMap((value) => /^(?:\w+=?)?[@<]([^;]+)/.exec(value)?.[1] ?? []);
  const sent = [...attached, ...options.values("-T", "--upload-file")].filter(isFile);
  const saved = options.values("-o", "--output").filter(isFile);
  const effects: Effect[] = [
    exec(call),
    ...sent.map((file): Effect => ({ kind: "read", path: call.path(file), unseen: true })),
    ...saved.map((file) => outputTo(call, file)),
  ];
  if (options.has("-O", "--remote-name"))
    effects.push(opaque("a download to a name that the server chooses"));
  return { effects };
};

const WGET_VALUED = words("-O --output-document -P -o -T -t");

const wget: Program = (call) => {
  const target = new Options(call.args, WGET_VALUED).value("-O", "--output-document");
  if (target === undefined)
    return { effects: [exec(call), opaque("a download to a name that the server chooses")] };
  const saved = isFile(target) ? [outputTo(call, target)] : [];
  return { effects: [exec(call), ...saved] };
};

/** These write files that the command line doesn't name. */
const unpack: Program = (call) => {
  const extracts =
    call.name !== "tar" || call.args.some((arg, at) => (at === 0 ? /^-?\w*x/ : /^-\w*x|^--ex?t/).test(arg));
  const lists = call.name === "unzip" && call.args.includes("-l");
  return {
    effects: extracts && !lists ? [exec(call), opaque(`${call.name} writes files unnamed`)] : [exec(call)],
  };
};

export const TRANSFERS: ProgramTable = { curl, wget, "tar unzip rsync ed ex vi vim nano": unpack };
