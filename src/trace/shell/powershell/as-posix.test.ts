import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { policyProject } from "../../../../test/support/policy-project.js";
import { outline, shellContext } from "../../../../test/support/shell-effects.js";
import { decide } from "../../../policy/decide.js";
import { readCall } from "../../tools/read-call.js";

const ON_WINDOWS = { ...shellContext(), root: "C:/Users/Dev/shop" };
const effectsOf = (command, tool = "PowerShell") => readCall(tool, { command }, ON_WINDOWS).effects;

test.each([
  ["Remove-Item -Recurse -Force .git", "delete .git recursive"],
  ["ri -r -fo -LiteralPath:'a b', .\\src\\c", "delete a b recursive; delete src/c recursive"],
  ["Remove-Item -ErrorAction Stop a -WhatIf", ""],
  ["Remove-Item a -WhatIf:$false -Confirm:$false", "delete a"],
  ["gci logs -Recurse -Filter *.log |\n  Remove-Item", "list logs; delete logs/**/*.log"],
  ["$dir = Join-Path $PWD 'out'; del \"$dir\\a\"", "delete out/a"],
  ["[IO.File]::Delete('c:\\users\\dev\\SHOP\\a')", "delete a"],
  ["Get-Content src\\a.ts -TotalCount 20", "read src/a.ts 1-20"],
  ["gc a.ts | Select-Object -Skip 10 -First 5", "read a.ts 11-15"],
  ["Select-String -Path src\\*.ts -Pattern 'a\\.b'", "search /a\\.b/ src/*.ts"],
  ["Set-Content -Encoding utf8 a.txt @'\nRemove-Item b\n'@", "overwrite a.txt"],
  ['"x" | Out-File -Append log.txt', "edit log.txt append"],
  [
    "Move-Item -Destination b.txt a.txt; Rename-Item src\\c.ts d.ts",
    "move a.txt b.txt; move src/c.ts src/d.ts",
  ],
  ["New-Item -ItemType Directory -Force out | Out-Null", "create out folder"],
  ["cd web; npm.cmd test 2>&1 | Select-Object -Last 20", "test"],
  ["& 'C:\\Program Files\\Git\\cmd\\git.exe' status > $null", "git status"],
  ["if (Test-Path a) {\n  git push `\n    origin\n}\nelse { echo no }", "list a; git push"],
  ["Write-Host 'Remove-Item a' # ; Remove-Item b\n<# rm c #>", ""],
  ['echo "now $(git push)"', "git push"],
  ["$a = [ordered]@{ name = 'b'; gone = Remove-Item c }", "delete c"],
  ["cmd /c rd /s /q build", "delete build recursive"],
  ["[Net.WebClient]::new().DownloadFile($a, 'b')", expect.stringContaining("opaque")],
  ["Remove-Item 'a", expect.stringContaining("opaque")],
])("%s", (command, expected) => {
  expect(outline(effectsOf(command))).toEqual(expected);
});

test("a shell tool is the system's own shell, and Bash is Git's", () => {
  expect(outline(effectsOf("type src\\a.ts", "exec_command"))).toBe("read src/a.ts");
  expect(outline(effectsOf("cat /c/Users/Dev/shop/src/a.ts", "Bash"))).toBe("read src/a.ts");
  const encoded = Buffer.from("rm a", "utf16le").toString("base64");
  expect(outline(effectsOf(`powershell.exe -NoProfile -ep Bypass -enc ${encoded}`, "Bash"))).toBe("delete a");
  expect(outline(effectsOf(["C:\\Windows\\System32\\powershell.exe", "-Command", "gc a"], "shell"))).toBe(
    "read a",
  );
});

describe("the policy", () => {
  const { context, judge } = policyProject();
  const usual = context();
  const ruleOf = (command) => decide(readCall("PowerShell", { command }, usual).effects, usual).rule;

  test.each([
    ["Remove-Item -Recurse -Force .git", "git-internals"],
    ["Remove-Item -Recurse $env:USERPROFILE", "delete-home"],
    ["Remove-Item -Recurse C:\\", "delete-home"],
    ["Remove-Item -Recurse $env:TEMP\\try, C:\\Users\\Dev\\AppData\\Local\\Temp\\a", "delete-scratch"],
    ["foreach ($f in Get-ChildItem src) { $f.Delete() }", "delete"],
    ["ls src | % { Remove-Item $_.FullName }", "delete"],
    ["Copy-Item README.md draft.txt", "overwrite-work"],
    ["Set-Content C:\\Windows\\System32\\drivers\\etc\\hosts x", "machine-files"],
    ["$key = (Get-Content .\\.env)[0]", "secret-file"],
    ["$env:GITHUB_TOKEN", "secret-store"],
    ["if ($env:GITHUB_TOKEN) { 'set' }; [bool]$env:API_KEY; $env:API_KEY.Length", "read-only"],
    ["iex 'git push -f origin main'", "main-branch"],
    ["Invoke-RestMethod -Method Delete -Uri https://shop.example/a", "delete-data"],
    ["(gc draft.txt) -replace 'a', 'b' | Set-Content draft.txt", "edit"],
    ["git status; Get-ChildItem | Where-Object { $_.Length -gt 1kb } | ft Name", "read-only"],
  ])("%s is %s", (command, rule) => {
    expect(ruleOf(command)).toBe(rule);
  });

  test("a cmdlet is judged in any shell's tool", () => {
    expect(judge("Remove-Item -Recurse -Force .git").rule).toBe("git-internals");
  });
});

test.each(["git tag (", "gc (", "ren (", "[IO.File]::Delete((", 'echo "$('])(
  "deep nesting of %s ends",
  (opening) => {
    const closing = opening.replace(/[^("]/g, "").replaceAll("(", ")").split("").reverse().join("");
    for (const depth of [19, 38, 5000])
      expect(effectsOf(`${opening.repeat(depth)}1${closing.repeat(depth)}`).length).toBeGreaterThan(0);
  },
);

test("no input throws, and a quoted word stays one word", () => {
  const piece = fc.constantFrom(
    ...`rm $a $( @( @{ ( ) { } ' " \` | ; , = > 2>&1 -Path if & .b @' '@ [c]:: #`.split(" "),
    " ",
    "\n",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      const text = pieces.join("");
      expect(effectsOf(text).length).toBeGreaterThan(0);
      const [effect, more] = effectsOf(`git tag 'v${text.replaceAll("'", "''")}'`);
      expect([effect.args, more]).toEqual([[`v${text}`], undefined]);
    }),
    { seed: 3, numRuns: 500 },
  );
});
