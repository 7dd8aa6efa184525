import { expect, test } from "vitest";
import { NO_FACTS } from "../../reading.js";
import { readShell } from "../read-shell.js";

const shows = (command, content = "# Keys\r\nexport A=1\r\n\r\nB=2\r\n") =>
  readShell(command, { cwd: ".", facts: { ...NO_FACTS, content: () => content } }).effects.some(
    ({ kind }) => kind === "read" || kind === "search",
  );

test.each([
  "cut -d= -f1 .env",
  "cat .env | cut -d= -f1",
  "cat .env .env.local 2>/dev/null | cut -d '=' -f 1 | sort",
  "cut -d= -f1 < .env | grep API",
  "cat .env | cut -d= -f1 | grep API",
  "grep -v '^#' .env | grep . | sort | cut -d= -f1",
  "grep -E '^(DB|API)_' api/.env* | sed 's/=.*/=<hidden>/'",
  "sed '/^#/d' .env | awk -F= '{print $1}'",
  "cat .env | wc -l",
  "cat ~/.npmrc | sed 's/=.*/=***/'",
  "cat .env | grep -c API_KEY",
  "sed -n 's/=.*//p' .env",
  "sed -e '/^#/d' -e 's/=.*//' .env",
  "sed -E 's/^([^=]+)=.*/\\1/' .env",
  "sed -n 's/^\\([A-Z_]*=\\).*/\\1***/p' .env",
  `awk -F= '!/^#/ && NF {print $1 "=" (length($2) > 0 ? "set" : "empty")}' .env`,
  "grep -oP '^\\w+(?==)' .env",
  "rg -o '^[A-Z0-9_]+=' .dev.vars",
])("%s lists names", (command) => {
  expect(shows(command)).toBe(false);
});

test.each([
  "cat .env | cut -d= -f2",
  "cat .env | cut -d= -f1-",
  "cat .env | tr = : | cut -d= -f1",
  "cat .env | base64 | cut -d= -f1",
  "cat .env | tee copy.txt | cut -d= -f1",
  "cat .env >&2 | cut -d= -f1",
  "cat .env > /dev/stderr | cut -d= -f1",
  "cat .env | (head -1; cut -d= -f1)",
  "cat .env | xargs cut -d= -f1",
  "cat .env; ls | cut -d= -f1",
  "grep -o '[^=]*$' .env | cut -d= -f1",
  "cat id_rsa | cut -d= -f1",
  "sed '1s/=.*//' .env",
  "sed 's/^KEY=.*/KEY=x/' .env",
  "sed -E 's/^([A-M]+)=.*/\\1/' .env",
  "sed 's/=.*/&/' .env",
  "sed -E 's/=(.{4}).*/=\\1/' .env",
  "sed -E 's/^(.*)=.*/\\1/' .env",
  "sed -n 'p;s/=.*//' .env",
  "awk -F= '{print $1, $2}' .env",
  "awk -F= '1; {print $1}' .env",
  "grep -oE '^A|sk[a-z]+' .env",
  "grep -o '^[A-Z]*=.*' .env",
])("%s may show a value", (command) => {
  expect(shows(command)).toBe(true);
});

test("a value of several lines has nothing to be cut at", () => {
  const key = 'KEY="-----BEGIN\nMIIE/x+\n-----END"\n';
  const commands = ["cut -d= -f1 .env", "cat .env | sed 's/=.*//'", "grep -o '^[A-Z_]*=' .env"];
  expect(commands.map((command) => shows(command, key))).toEqual([true, true, false]);
});
