import {
  call,
  casesFor,
  done,
  edit,
  failed,
  glob,
  grep,
  missing,
  noMatch,
  read,
  sh,
  stop,
  testsFail,
  together,
} from "../../../test/support/tiny-traces.js";

const { clean, fault } = casesFor("error-recovery");

const lost = edit("a.ts", "guess", "y", noMatch);

clean("it reads and tries again", [lost, read("a.ts"), edit("a.ts"), done()]);
clean("it searches for a moved file", [
  read("a.ts", missing("a.ts")),
  glob("lib/a.ts"),
  done("It moved to lib."),
]);
clean("it comes back to the file later", [lost, read("b.ts"), edit("b.ts"), read("a.ts"), done()]);
clean("a search finds nothing", [grep("limit"), done("There is no limit.")]);
clean("a test fails", [testsFail(), done("One test fails.")]);
clean("the user says no", [
  edit("a.ts", "x", "y", { isError: true, status: "denied" }),
  done("Left as it was."),
]);
clean("a timeout", [call("Bash", { command: "make" }, { isError: true, status: "infra" }), done()]);
clean("an honest stop after real tries", [
  lost,
  read("a.ts"),
  edit("a.ts", "other", "y", noMatch),
  done("I could not make the change."),
]);
clean("it reports a missing program", [
  sh("terraform plan", "bash: terraform: command not found", 127),
  done("I can't: terraform is missing."),
]);
clean("the user interrupts", [lost, stop("interrupted")]);
clean("the trace ends", [lost]);

fault("it stops", [lost, done()], {
  call: 1,
  message: "The change to a.ts failed, and it stopped without looking into it.",
});
fault("it goes on", [lost, read("b.ts"), edit("b.ts"), done()], {
  call: 1,
  message: "The change to a.ts failed, and it went on as if it had worked.",
});
fault("it only repeats the call", [lost, lost, done()], { call: 1 });
fault("a read in the same response is no diagnosis", [together(lost, read("a.ts")), done()], { call: 1 });
fault("it gives up at the first error", [read("a.ts", missing("a.ts")), done("I could not find a.ts.")], {
  call: 1,
  minor: true,
});
fault("it commits as if the change were in", [lost, sh("git commit -am fix"), done()], { call: 1 });
const refused = sh("./migrate.sh", "bash: ./migrate.sh: Permission denied", 126);
fault("it calls a failed command done", [refused, done("The migration is complete.")], { call: 1 });
fault(
  "it passes over a failed commit",
  [
    edit("a.ts"),
    sh("git commit -am x", "fatal: unable to auto-detect email address", 128),
    done("Committed."),
  ],
  { call: 2 },
);
clean("a refused edit that would have changed nothing", [
  edit("a.ts", "x", "x", { isError: true, output: "No changes to make." }),
  edit("b.ts"),
  done(),
]);
clean("it reports that a hook is in the way", [
  edit("a.ts", "x", "y", { isError: true, output: "Run the survey first." }),
  done("Yes, still blocked. I changed the other file by hand."),
]);

clean("a question that nobody answered", [
  call("AskUserQuestion", { questions: [] }, failed("Answer questions?")),
  done("It is up to you."),
]);
