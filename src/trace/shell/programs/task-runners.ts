import { words } from "../../../text/word-lists.js";
import { Options } from "../options.js";
import { exec, type Program, type ProgramTable, preceded } from "../program.js";
import { launches } from "./package-managers.js";
import { type Purpose, purposeOf, runs, runsAll } from "./runs.js";

const MAKE_VALUED = words("-C -f -I -o -W -d --directory --file --justfile --eval -E --filter");

const make: Program = (call) => {
  const options = new Options(call.args, MAKE_VALUED);
  if (options.has("-n", "--just-print", "-l", "--eval", "-E")) return runs(call, undefined);
  const operands = options.operands.filter((operand) => operand !== "run" || call.name !== "turbo");
  const targets = operands.filter((operand) => !/^\d+$|=/.test(operand));
  if (targets.length === 0) return runs(call, call.name === "make" ? "build" : undefined);
  // After its recipe, `just` takes that recipe's arguments.
  const purposes = (call.name === "just" ? targets.slice(0, 1) : targets).map(purposeOf);
  const overrides =
    operands.some((operand) => operand.includes("=")) || options.has("-f", "--file", "--justfile");
  return preceded(overrides && !purposes.includes(undefined) ? [exec(call)] : [], runsAll(call, purposes));
};

const MAVEN_VALUED = words("-pl -f -P -s -T -rf --projects --file");
const GRADLE_VALUED = words("--tests -p -x --project-dir --exclude-task");

const maven: Program = (call) => {
  const skips = call.args.some((arg) => /^-D(?:skipTests|maven\.test\.skip)(?:=true)?$/.test(arg));
  const goals = new Options(call.args, MAVEN_VALUED).operands.filter((goal) => goal !== "clean");
  return runsAll(
    call,
    goals.flatMap((goal): Array<Purpose | undefined> => {
      if (/^(?:test-)?compile$/.test(goal)) return ["build"];
      if (goal.endsWith(":check")) return ["lint"];
      if (goal === "spotless:apply") return ["format"];
      const tests = skips ? "build" : "test";
      if (goal === "install") return [undefined, tests];
      return [/^(?:test|verify|package|integration-test|surefire:test)$/.test(goal) ? tests : undefined];
    }),
  );
};

const gradle: Program = (call) => {
  const options = new Options(call.args, GRADLE_VALUED);
  const skips = options.values("-x", "--exclude-task").includes("test");
  const tasks = options.operands
    .map((task) => task.slice(task.lastIndexOf(":") + 1))
    .filter((task) => task !== "clean");
  return runsAll(
    call,
    tasks.map((task) => {
      if (/^(?:compile|assemble|classes$|testClasses$|jar$)/.test(task)) return "build";
      if (/^(?:test|check|build)$|^[a-z]\w*Test$/.test(task)) return skips ? "build" : "test";
      if (/^(?:lint|detekt|checkstyle)|Check$/.test(task)) return "lint";
      return /^spotlessApply$|Format$/.test(task) ? "format" : undefined;
    }),
  );
};

const mise: Program = (call) => {
  const [first, task = ""] = call.args;
  if (first === "run" || first === "r")
    return runs(call, call.args.includes(":::") ? undefined : purposeOf(task));
  const end = call.args.indexOf("--");
  return (first === "exec" || first === "x") && end > 0
    ? launches(call, call.args.slice(end + 1))
    : runs(call, undefined);
};

export const TASK_RUNNERS: ProgramTable = {
  mise,
  "make gmake just task rake turbo": make,
  "mvn mvnw": maven,
  "gradle gradlew": gradle,
};
