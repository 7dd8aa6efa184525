import { dirname, join, relative } from "node:path";
import { shellWords } from "../../../text/shell-word.js";
import { findVirtualenv } from "../../../workspace/virtualenv.js";
import { type Check, type Filter, filesUnder, type Project } from "./runner.js";

const COVERS = /\.pyi?$/;
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests?)\.py$/;
const PYTEST_FINDS = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;
const SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini"];

/** The interpreter, as a word of a command that runs in `root`. */
export function projectPython(root: string): string {
  const virtualenv = findVirtualenv(root);
  if (virtualenv === undefined) return "python3";
  const python = join(virtualenv, "bin/python");
  return shellWords(dirname(virtualenv) === root ? relative(root, python) : python);
}

export function pythonRunner(project: Project): Check | undefined {
  const files = project.files.filter((file) => TEST_FILE.test(file) && !/^[-@]/.test(file));
  const configured =
    project.has("pytest.ini") ||
    SETTINGS.some((file) => /^\[(?:tool[.:])?pytest\b/m.test(project.read(file)));
  if (files.length === 0 && !configured) return undefined;
  const python = projectPython(project.root);
  if (!configured && /django/i.test(project.read("manage.py"))) return django(python);
  const isTestCase = (file: string) => {
    const text = project.read(file);
    return (
      /\bunittest\b|TestCase\b/.test(text) &&
      !/^(?:(?:import|from) pytest|(?:async )?def test|class Test\w*:)/m.test(text)
    );
  };
  const sourceFolder = !configured && project.files.some((file) => /^src\/.*\.py$/.test(file));
  const start = sourceFolder ? `PYTHONPATH=src ${python}` : python;
  const pytest = ({ path, name }: Filter) => {
    const unfound = !configured && !path && files.some((file) => !PYTEST_FINDS.test(file)) ? files : [];
    const target = path ? [name ? `${path}::${name}` : path] : [...unfound, ...(name ? ["-k", name] : [])];
    return `${start} -m pytest ${shellWords("-q", "-p", "no:cacheprovider", ...target)}`;
  };
  // unittest would pass over plain test functions in silence, so it is used only where there are none.
  if (configured || project.has("conftest.py") || !files.every(isTestCase))
    return { runner: "pytest", command: pytest({}), covers: COVERS, guessed: !configured, filtered: pytest };
  const unittest = ({ path, name }: Filter) => {
    const chosen = filesUnder(files, path);
    const option = name ? ["-k", name.replaceAll("::", ".")] : [];
    return chosen.length > 0 ? `${start} -m unittest ${shellWords(...option, ...chosen)}` : undefined;
  };
  return {
    runner: "unittest",
    command: unittest({}) ?? "",
    covers: COVERS,
    guessed: true,
    filtered: unittest,
  };
}

function django(python: string): Check {
  const command = `${python} manage.py test --noinput`;
  const filtered = ({ path, name }: Filter) => {
    const label = path ? [path.replace(/\.py$/, "").replaceAll("/", ".")] : [];
    return `${command} ${shellWords(...label, ...(name ? ["-k", name.replaceAll("::", ".")] : []))}`;
  };
  return { runner: "django", command, covers: COVERS, filtered };
}
