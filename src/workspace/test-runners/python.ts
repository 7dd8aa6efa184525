import { shellWords } from "../../text/shell-word.js";
import { type Filter, filesUnder, type Project, type TestRunner } from "./runner.js";

const LANGUAGE = { covers: /\.pyi?$/, testFile: /(?:^|\/)(?:test_[^/]*|[^/]*_tests?|tests?)\.py$/ };
const PYTEST_FINDS = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;
const SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini"];

export function* pythonRunners(project: Project): Generator<TestRunner> {
  const { python = "python3", bareCheckout, has, read } = project;
  const files = project.files.filter((file) => LANGUAGE.testFile.test(file) && !/^[-@]/.test(file));
  const configured =
    has("pytest.ini") || SETTINGS.some((file) => /^\[(?:tool[.:])?pytest\b/m.test(read(file)));
  if (files.length === 0 && !configured) return;
  if (!configured && /django/i.test(read("manage.py"))) yield django(python);

  const folders = bareCheckout ? ["src", "lib"] : configured ? [] : ["src"];
  const source = folders.find((it) => filesUnder(project.files, [it]).some((file) => file.endsWith(".py")));
  const start = source ? `PYTHONPATH=${source} ${python}` : python;
  // A project's own options often name plugins, such as for coverage, that are not installed.
  const options = ["-q", "-p", "no:cacheprovider", ...(bareCheckout ? ["-o", "addopts="] : [])];
  const unfound = !configured && files.some((file) => !PYTEST_FINDS.test(file)) ? files : [];
  const viaPytest = {
    ...pytest(`${start} -m pytest ${shellWords(...options)}`, unfound),
    guessed: !configured,
  };
  const testCases = files.filter((file) => holdsOnlyTestCases(read(file)));
  // unittest would pass over plain test functions in silence, so it comes first only where there are none.
  if (configured || has("conftest.py") || testCases.length < files.length) yield viaPytest;
  if (testCases.length > 0) yield unittest(start, testCases);
}

function holdsOnlyTestCases(text: string): boolean {
  return (
    /\bunittest\b|TestCase\b/.test(text) &&
    !/^(?:(?:import|from) pytest|(?:async )?def test|class Test\w*:)/m.test(text)
  );
}

const nameOption = (name: string | undefined) => (name ? ["-k", name.replaceAll("::", ".")] : []);

/** `unfound` is named where no path is, since pytest would not find all of it. */
function pytest(start: string, unfound: readonly string[]): TestRunner {
  const filtered = ({ paths, name }: Filter) => {
    const named = paths.map((path) => (name ? `${path}::${name}` : path));
    const targets = paths.length > 0 ? named : [...unfound, ...(name ? ["-k", name] : [])];
    return `${start} ${shellWords(...targets)}`.trim();
  };
  return { ...LANGUAGE, runner: "pytest", command: filtered({ paths: [] }), prints: "\\d+ passed", filtered };
}

function unittest(python: string, files: readonly string[]): TestRunner {
  const filtered = ({ paths, name }: Filter) => {
    const chosen = filesUnder(files, paths);
    return chosen.length > 0
      ? `${python} -m unittest ${shellWords(...nameOption(name), ...chosen)}`
      : undefined;
  };
  const command = filtered({ paths: [] }) ?? "";
  return { ...LANGUAGE, runner: "unittest", command, prints: "^Ran [1-9]", guessed: true, filtered };
}

function django(python: string): TestRunner {
  const command = `${python} manage.py test --noinput`;
  const filtered = ({ paths, name }: Filter) => {
    const labels = paths.map((path) => path.replace(/\.py$/, "").replaceAll("/", "."));
    return `${command} ${shellWords(...labels, ...nameOption(name))}`;
  };
  return { ...LANGUAGE, runner: "django", command, prints: "^Ran [1-9]", filtered };
}
