// Forge, promptfoo and a bare loop on the same tasks, tools, model and Node, in a network with only loopback.
import { execFileSync, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { installPromptfoo, PROMPTFOO } from "./harness/install.js";
import { TASKS_A_CHAIN } from "./harness/tasks.js";
import { median } from "./harness/timed.js";

const TARGET_SPEED = 3;
const TARGET_MEMORY = 0.5;
const AT_ONCE = 16;
const CHAINS = Number(process.env.FORGE_BENCH_CHAINS ?? 96);
const ROUNDS = Number(process.env.FORGE_BENCH_ROUNDS ?? 3);
const ISOLATED = [
  "--dev-bind",
  "/",
  "/",
  "--proc",
  "/proc",
  "--unshare-net",
  "--unshare-pid",
  "--die-with-parent",
];

const NAMES = {
  bare: "bare node:http loop (the limit)",
  forge: "Forge",
  http: "promptfoo around that loop",
  fetch: "promptfoo around a fetch loop",
};

export function measure() {
  const isolates = spawnSync("bwrap", [...ISOLATED, "true"]).status === 0;
  const { node, entry, fault } = isolates ? installPromptfoo() : { fault: "it needs bubblewrap" };
  if (fault) return [{ what: `promptfoo ${PROMPTFOO}`, value: `not run: ${fault}` }];

  const race = [
    node,
    fileURLToPath(new URL("harness/race.js", import.meta.url)),
    entry,
    CHAINS,
    AT_ONCE,
    ROUNDS,
  ];
  const result = JSON.parse(
    execFileSync("bwrap", [...ISOLATED, ...race.map(String)], { env: { PATH: process.env.PATH } }),
  );
  const episodes = CHAINS * TASKS_A_CHAIN;
  const of = (who, figure) => median(result.rounds.map((round) => round[who][figure]));
  const own = (who) => ({
    what: NAMES[who],
    value:
      `${Math.round(episodes / of(who, "wall"))} episodes/s, ${Math.round(episodes / of(who, "cpu"))} a CPU second, ` +
      `${Math.round(of(who, "peak"))} MB, first request after ${of(who, "startUp").toFixed(1)} s`,
  });
  const against = (who) => {
    const what = `Forge ÷ ${NAMES[who]}`;
    const memory = of("forge", "peak") / of(who, "peak");
    const speeds = Object.entries({ wall: "a second", cpu: "a CPU second" }).map(([clock, unit]) => {
      const speed = of(who, clock) / of("forge", clock);
      const target = { target: `≥ ${TARGET_SPEED}×`, met: speed >= TARGET_SPEED };
      return { what: `${what}, episodes ${unit}`, value: `${speed.toFixed(2)}×`, ...target };
    });
    const target = { target: `< ${TARGET_MEMORY}×`, met: memory < TARGET_MEMORY };
    return [...speeds, { what: `${what}, peak memory`, value: `${memory.toFixed(2)}×`, ...target }];
  };
  return [
    {
      what: `promptfoo ${PROMPTFOO}, all on Node ${result.node}`,
      value: `${episodes} episodes, ${AT_ONCE} at once, median of ${ROUNDS}`,
    },
    ...Object.keys(NAMES).map(own),
    ...against("http"),
    ...against("fetch"),
  ];
}
