import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { transform } from "esbuild";

const IMPORT = /^var (import_\w+) = (require\("[^"]+"\));$/gm;
const EXPORTS = /^var \w+_exports = \{\};\n__export\(\w+, \{\n([\s\S]*?)\n\}\);\nmodule\.exports = .*$/m;

/**
 * An esbuild plugin by which a module is set up when one of its exports is first used, and not when it is imported.
 * A hook runs little of what it imports, and building every table and regex took a third of its time.
 */
export const lazyModules = {
  name: "lazy-modules",
  setup({ onResolve, onLoad }) {
    // Outside the namespace of files, esbuild doesn't take them for ES modules by package.json.
    onResolve({ filter: /^\..*\.[jt]s$/ }, ({ path, resolveDir }) =>
      resolveDir.includes("node_modules")
        ? undefined
        : { path: resolve(resolveDir, path).replace(/\.js$/, ".ts"), namespace: "lazy" },
    );
    onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => {
      let { code } = await transform(readFileSync(path, "utf8"), { loader: "ts", format: "cjs" });
      for (const [line, name, call] of code.matchAll(IMPORT))
        code = code
          .replace(line, `var ${name};`)
          .replace(new RegExp(`\\b${name}\\.`, "g"), () => `(${name} ??= ${call}).`);
      // Getters are slow to define, and no module assigns to an export.
      const [block = "", getters = ""] = EXPORTS.exec(code) ?? [];
      // With no prototype it is a plain table, for which V8 builds no hidden class a name.
      const table = `{ __proto__: null, ${getters.replaceAll("() => ", "")} }`;
      const contents = `${code.replace(block, "")}\nmodule.exports = ${table};`;
      return { contents, resolveDir: dirname(path) };
    });
  },
};
