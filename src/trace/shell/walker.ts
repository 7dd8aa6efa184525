import {
  type AndOr,
  type Command,
  type CompoundList,
  type For,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Redirection,
  type Statement,
  type SyntaxNode,
} from "unbash";
import { amended } from "../amended.js";
import type { CallContext } from "../reading.js";
import { CommandFiles } from "./command-files.js";
import { assigned, exported } from "./environment.js";
import { Expansion } from "./expansion.js";
import { type Chain, chain, type Flow, type Joint, partsOf, type Stream, shellPart } from "./flow.js";
import { type Host, invoke } from "./invocation.js";
import { Budget, limit, MAX_ARGUMENTS, MAX_STEPS } from "./limits.js";
import { resolveOperand } from "./operands.js";
import { opaque } from "./program.js";
import { listsEnvNamesThrough } from "./programs/env-names.js";
import { conditionEffects } from "./programs/listing.js";
import { type Followed, Redirections } from "./redirections.js";
import { assign, blur, type Scope } from "./scope.js";
import { markProbes, narrow } from "./visibility.js";

const MAX_ROUNDS = 50;

type Node = PipelineNode | AndOr | CompoundList;

/** Follows shell code as the shell would run it, without running anything. */
export class Walker implements Host {
  readonly root: string | undefined;
  readonly files: CommandFiles;
  readonly budget = new Budget();
  /** What code that doesn't parse seems to ask for. A shell runs the lines before the error. */
  readonly commands: string[][] = [];
  readonly salvaged: Flow[] = [];

  constructor(context: CallContext) {
    this.root = context.root;
    this.files = new CommandFiles(context.facts);
  }

  follow(code: string, scope: Scope): Flow {
    // The parser goes over nested substitutions again at each level, so their number is bounded before it starts.
    if (code.length > MAX_STEPS) limit(code.split("$(").length, MAX_STEPS, "substitutions");
    return this.script(parse(this.budget.read(code)), scope).flow;
  }

  private script(script: ParsedScript | undefined, scope: Scope): Followed {
    if (script !== undefined && !script.errors?.length) return this.list(script.commands, scope);
    if (script !== undefined) this.salvaged.push(this.list(script.commands, { ...scope }).flow);
    return { flow: shellPart([opaque("shell code that can't be read")]) };
  }

  private list(statements: readonly Statement[], scope: Scope, stdin?: Stream): Followed {
    const links: Chain["links"] = [];
    const sources: string[] = [];
    let last: Followed | undefined;
    let joint: Joint = ";";
    for (const { command, background } of statements) {
      last = this.node(command, background ? { ...scope } : scope, stdin);
      links.push({ joint, flow: background ? { type: "detached", flow: last.flow } : last.flow });
      sources.push(...(last.stdout?.sources ?? []));
      const stops = scope.stopsOnError && command.type !== "AndOr";
      joint = scope.exits > 0 || stops ? "&&" : ";";
    }
    if (last && links.length === 1 && links[0]) return amended(last, { flow: links[0].flow });
    return { flow: { type: "chain", links }, stdout: sources.length > 0 ? { sources } : undefined };
  }

  private node(node: Node, scope: Scope, stdin?: Stream): Followed {
    if (node.type === "Command") return this.command(node, scope, stdin);
    return this.budget.nested(() => this.compound(node, scope, stdin));
  }

  private compound(node: Exclude<Node, Command>, scope: Scope, stdin?: Stream): Followed {
    switch (node.type) {
      case "AndOr":
        return this.andOr(node, scope, stdin);
      case "Pipeline":
        return this.pipeline(node, scope, stdin);
      case "CompoundList":
        return this.list(node.commands, scope, stdin);
      case "BraceGroup":
        return this.list(node.body.commands, scope, stdin);
      case "Subshell":
        return this.list(node.body.commands, { ...scope }, stdin);
      case "Redirected":
        return this.expanding(scope, (expansion) =>
          this.redirected(node.redirects, expansion, scope, stdin, (input) =>
            this.node(node.command, scope, input),
          ),
        );
      case "If": {
        const condition = this.condition(node.clause, scope);
        const branches = [node.then, ...node.elif.flatMap((elif) => [elif.clause, elif.then]), node.else];
        return {
          flow: chain(";", [condition, ...branches.flatMap((it) => (it ? [this.optional(it, scope)] : []))]),
        };
      }
      case "Case":
        return this.after([node.word, ...node.items.flatMap((item) => item.pattern)], scope, () =>
          node.items.map((item) => this.optional(item.body, scope)),
        );
      case "For":
        return this.expanding(scope, (expansion) => this.loop(node, expansion, scope));
      case "While":
        return { flow: chain(";", [this.condition(node.clause, scope), this.repeated(node.body, scope)]) };
      case "ArithmeticFor":
        return this.after([node.initialize, node.test, node.update], scope, () => [
          this.repeated(node.body, scope),
        ]);
      case "ArithmeticCommand":
        return this.after([node], scope, () => [shellPart(assigned([`((${node.body}))`]), "answer")]);
      case "TestCommand":
        return this.expanding(scope, (expansion) => {
          const resolve = (written: string) => resolveOperand(written, scope.cwd, this.root);
          return { flow: shellPart(conditionEffects(node.expression, expansion, resolve), "answer") };
        });
      case "Function":
        scope.functions = new Map(scope.functions).set(node.name.value, node.body);
        // In a shell that outlives the call, it can stand in for any program later on.
        return { flow: shellPart([{ kind: "exec", argv: ["function", node.name.value] }], "never") };
      default:
        return {
          flow: chain(";", [shellPart([opaque(`a ${node.type} block`)]), this.optional(node.body, scope)]),
        };
    }
  }

  private andOr({ commands, operators }: AndOr, scope: Scope, stdin?: Stream): Followed {
    const links: Chain["links"] = [];
    let sure: Scope | undefined;
    let stdout: Stream | undefined;
    for (const [at, command] of commands.entries()) {
      const joint = operators[at - 1] ?? ";";
      if (joint === "||") {
        for (const link of links) markProbes(link.flow);
        if (sure) blur(scope, sure);
      }
      const previous = links.at(-1)?.flow;
      if (joint === "||" || (previous && mayRefuse(previous))) sure ??= { ...scope };
      const followed = this.node(command, scope, stdin);
      if (followed.stdout?.sources) stdout = { sources: followed.stdout.sources };
      if (joint === "&&" && followed.flow.type === "part" && previous && isQuestion(previous))
        markProbes(followed.flow);
      links.push({ joint, flow: followed.flow });
    }
    if (sure) blur(scope, sure);
    return { flow: { type: "chain", links }, stdout };
  }

  private pipeline({ commands, prefixes }: Pipeline, scope: Scope, stdin?: Stream): Followed {
    const stages: Flow[] = [];
    let stdout = stdin;
    for (const command of commands) {
      const followed = this.node(command, commands.length > 1 ? { ...scope } : scope, stdout);
      if (stages.length > 0) narrow(chain(";", stages), followed.passes ?? "none");
      stages.push(followed.flow);
      stdout = followed.stdout ?? {};
      if (stdout.sources && !commands.some(writesToErrors) && listsEnvNamesThrough(stages, this.files))
        stdout = {};
    }
    const flow = chain(scope.pipefail ? "pipefail" : ";", stages);
    const negated = prefixes.some((prefix) => prefix.type === "Negation");
    if (negated) markProbes(flow);
    return { flow: negated ? { type: "detached", flow } : flow, stdout };
  }

  private condition(clause: CompoundList, scope: Scope): Flow {
    const { flow } = this.node(clause, scope);
    markProbes(flow);
    return flow;
  }

  private optional(body: Node, scope: Scope): Flow {
    const before = { ...scope };
    const { flow } = this.node(body, scope);
    blur(scope, before);
    return { type: "detached", flow, optional: true };
  }

  /** A body that runs any number of times. If one round changes what the next would do, both are followed. */
  private repeated(body: Node, scope: Scope): Flow {
    const { cwd, variables } = scope;
    const first = this.optional(body, scope);
    const same =
      scope.cwd === cwd && [...variables].every(([name, value]) => scope.variables.get(name) === value);
    return same ? first : chain(";", [first, this.optional(body, scope)]);
  }

  private loop({ name, wordlist, body }: For, expansion: Expansion, scope: Scope): Followed {
    const values = wordlist?.flatMap((word) => expansion.fields(word));
    if (values === undefined || values.length > MAX_ROUNDS) {
      assign(scope, name.value);
      return { flow: this.repeated(body, scope) };
    }
    const rounds = values.map((value) => {
      assign(scope, name.value, value);
      return this.node(body, scope).flow;
    });
    return { flow: chain(";", rounds) };
  }

  private command(node: Command, scope: Scope, stdin?: Stream): Followed {
    return this.expanding(scope, (expansion) => {
      const argv = node.name ? expansion.fields(node.name) : [];
      for (const arg of node.args) argv.push(...expansion.fields(arg));
      limit(argv.length + node.prefix.length, MAX_ARGUMENTS, "words");
      const settings: string[] = [];
      for (const item of node.prefix) {
        if (item.type !== "Assignment") continue;
        const value = expansion.assigned(item);
        settings.push(`${item.name}=${value}`);
        if (argv.length === 0) assign(scope, item.name, value);
      }
      return this.redirected(node.redirects, expansion, scope, stdin, (input) => {
        if (argv.length === 0) return { flow: shellPart(this.budget.nested(() => assigned(settings))) };
        const followed = this.start(argv, input, scope);
        if (settings.length === 0) return followed;
        return amended(followed, {
          flow: chain(";", [shellPart(exported(settings), "never"), followed.flow]),
        });
      });
    });
  }

  private start(argv: string[], stdin: Stream | undefined, scope: Scope): Followed {
    const body = scope.functions.get(argv[0] ?? "");
    if (body === undefined) return invoke(argv, stdin, scope, this);
    const positions = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
    const outer = positions.map((name) => scope.variables.get(name));
    const { exits } = scope;
    for (const name of positions) assign(scope, name, argv[Number(name)]);
    const followed = this.node(body, scope, stdin);
    for (const [at, name] of positions.entries()) assign(scope, name, outer[at]);
    scope.exits = exits;
    return followed;
  }

  private redirected(
    redirects: readonly Redirection[],
    expansion: Expansion,
    scope: Scope,
    stdin: Stream | undefined,
    run: (stdin: Stream | undefined) => Followed,
  ): Followed {
    if (redirects.length === 0) return run(stdin);
    this.budget.produce(redirects.length);
    const resolve = (written: string) => resolveOperand(written, scope.cwd, this.root, this.files);
    const redirections = new Redirections(redirects, expansion, resolve, this.files);
    const followed = redirections.apply(run(redirections.stdin ?? stdin));
    const listsNames = redirections.stdin?.sources && listsEnvNamesThrough([followed.flow], this.files);
    return listsNames ? { flow: followed.flow } : followed;
  }

  /** Runs `action`, after the commands that the words it expands hold. */
  private expanding(scope: Scope, action: (expansion: Expansion) => Followed): Followed {
    const substituted: Flow[] = [];
    const followed = action(
      new Expansion(scope, this.root, this.budget, (script) => {
        const { flow, stdout } = this.budget.nested(() => this.script(script, { ...scope }));
        // The agent may well print the value, and only the output tells.
        narrow(flow, "some");
        substituted.push({ type: "detached", flow });
        return stdout?.text;
      }),
    );
    return substituted.length === 0
      ? followed
      : amended(followed, { flow: chain(";", [...substituted, followed.flow]) });
  }

  private after(nodes: Array<SyntaxNode | undefined>, scope: Scope, then: () => Flow[]): Followed {
    return this.expanding(scope, (expansion) => {
      for (const node of nodes) if (node) expansion.visit(node);
      return { flow: chain(";", then()) };
    });
  }
}

/** Whether it can fail in the ordinary course of things, so that what follows `&&` is in doubt. */
function mayRefuse(flow: Flow): boolean {
  return partsOf(flow).some(({ fails }) => fails !== "never" && fails !== "loudly");
}

/** As with `>&2`, its output goes round the pipe. */
function writesToErrors(node: PipelineNode): boolean {
  const redirects = "redirects" in node ? node.redirects : [];
  return redirects.some(
    (it) => it.type !== "HereDoc" && /^(?:2|\/dev\/(?!null).*)$/.test(it.target?.value ?? ""),
  );
}

function isQuestion(flow: Flow): boolean {
  return flow.type === "part" && flow.fails === "answer" && flow.shown === "none";
}
