// Logins come from variables and named files alone. No chain of defaults is walked, and no metadata server is asked.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../input/input-error.js";
import type { ApiStyle, Environment, Login } from "./endpoint.js";
import { readKey, requireKey } from "./key.js";

/** Completes a login whose key, if there is one, has been read. */
export type CloudLogin = (given: Login, env: Environment, spec: string, api: ApiStyle) => Login;

export const awsLogin: CloudLogin = (given, env, spec) => {
  const region = placeIn(env, ["AWS_REGION", "AWS_DEFAULT_REGION"], spec);
  if (given.key !== undefined) return { ...given, region };
  const keyEnv = "AWS_ACCESS_KEY_ID";
  const accessKeyId = readKey(keyEnv, env);
  const otherwise =
    ', or export your AWS login with: eval "$(aws configure export-credentials --format env)"';
  if (accessKeyId === undefined)
    return { ...given, region, key: requireKey(given.keyEnv, env, spec, otherwise) };
  const secretAccessKey = requireKey("AWS_SECRET_ACCESS_KEY", env, spec);
  return {
    keyEnv,
    region,
    aws: { accessKeyId, secretAccessKey, sessionToken: readKey("AWS_SESSION_TOKEN", env) ?? "" },
  };
};

export const googleLogin: CloudLogin = (given, env, spec, api) => {
  const region = placeIn(env, ["GOOGLE_VERTEX_LOCATION", "GOOGLE_CLOUD_LOCATION"], spec, "global");
  // Vertex takes a key for Google's own models only.
  if (given.key !== undefined && api === "gemini") return { ...given, region };
  const keyEnv = "GOOGLE_APPLICATION_CREDENTIALS";
  const gcloud = env.CLOUDSDK_CONFIG || (env.HOME && join(env.HOME, ".config/gcloud"));
  const stored = gcloud && join(gcloud, "application_default_credentials.json");
  const keyFilename =
    env[keyEnv] ||
    (stored && existsSync(stored)
      ? stored
      : requireKey(keyEnv, env, spec, ", or run: gcloud auth application-default login"));
  return {
    keyEnv,
    keyFilename,
    region,
    project: placeIn(env, ["GOOGLE_VERTEX_PROJECT", "GOOGLE_CLOUD_PROJECT"], spec),
  };
};

/** A region or a project. It becomes part of an address, so it can't be just any text. */
function placeIn(
  env: Environment,
  variables: readonly [string, string],
  spec: string,
  otherwise?: string,
): string {
  const variable = variables.find((name) => env[name]?.trim());
  const place = variable === undefined ? otherwise : env[variable]?.trim();
  if (place === undefined)
    throw new InputError(`${spec} needs the environment variable ${variables.join(" or ")}.`);
  if (!/^[\w.:-]+$/.test(place))
    throw new InputError(`${variable} must be a plain name, such as my-project or us-east1.`);
  return place;
}
