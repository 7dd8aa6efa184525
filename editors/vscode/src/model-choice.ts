import { ConfigurationTarget, type SecretStorage, window, workspace } from "vscode";
import { PROVIDERS } from "./providers.js";
import type { Launch } from "./server.js";

interface Choice {
  agent: string;
  baseUrl: string;
}

/** Both settings have machine scope, so the editor ignores a workspace's values. */
export function chosenModel(): Choice {
  const settings = workspace.getConfiguration("forge");
  const read = (name: string): string => String(settings.get(name) ?? "").trim();
  return { agent: read("agent"), baseUrl: read("baseUrl") };
}

/** The key goes in the environment, where other users' `ps` can't see it. */
export async function modelLaunch(secrets: SecretStorage): Promise<Omit<Launch, "script">> {
  const choice = chosenModel();
  const key = await secrets.get(secretName(choice));
  const variable = PROVIDERS.find(({ id }) => id === providerOf(choice))?.keyVariable;
  return {
    args: [`--agent=${choice.agent}`, ...(choice.baseUrl ? [`--base-url=${choice.baseUrl}`] : [])],
    env: key && variable ? { [variable]: key } : {},
  };
}

/** Nothing is stored unless every step is answered. */
export async function chooseModel(secrets: SecretStorage): Promise<void> {
  const common = { title: "Choose Forge's model", ignoreFocusOut: true };
  const provider = await window.showQuickPick(PROVIDERS, { ...common, placeHolder: "Who serves the model?" });
  if (!provider) return;
  const last = chosenModel();
  const isSame = providerOf(last) === provider.id;
  const { address, withoutKey } = provider;
  const model = await window.showInputBox({
    ...common,
    prompt: "The model's name",
    placeHolder: provider.example,
    value: isSame ? last.agent.slice(provider.id.length + 1) : "",
    validateInput: (text) => (text.trim() ? undefined : `Type a name, such as ${provider.example}.`),
  });
  if (model === undefined) return;
  const keptUrl = isSame ? last.baseUrl : "";
  const baseUrl = !address
    ? keptUrl
    : await window.showInputBox({
        ...common,
        prompt: "The server's address",
        value: keptUrl || address.value,
        placeHolder: address.placeHolder,
        validateInput: (text) =>
          /^https?:/.test(text.trim()) && URL.canParse(text) ? undefined : "Type an http or https address.",
      });
  if (baseUrl === undefined) return;
  const choice = { agent: `${provider.id}:${model.trim()}`, baseUrl: baseUrl.trim() };
  const hasKey = Boolean((await secrets.get(secretName(choice))) ?? process.env[provider.keyVariable]);
  const key = await window.showInputBox({
    ...common,
    prompt: "The API key, which goes to the editor's secret storage",
    placeHolder: hasKey ? "Leave empty to keep the current key" : withoutKey,
    password: true,
    validateInput: (text) =>
      text.trim() || hasKey || withoutKey ? undefined : `${provider.label} needs a key.`,
  });
  if (key === undefined) return;
  if (key.trim()) await secrets.store(secretName(choice), key.trim());
  const settings = workspace.getConfiguration("forge");
  await settings.update("baseUrl", choice.baseUrl || undefined, ConfigurationTarget.Global);
  await settings.update("agent", choice.agent, ConfigurationTarget.Global);
}

export async function forgetKey(secrets: SecretStorage): Promise<void> {
  const name = secretName(chosenModel());
  const had = (await secrets.get(name)) !== undefined;
  await secrets.delete(name);
  void window.showInformationMessage(had ? "Forge forgot the key." : "Forge has no key for this model.");
}

function providerOf({ agent }: Choice): string {
  return agent.split(":", 1)[0] ?? "";
}

/** A key is kept for one address, so a changed setting can't send it elsewhere. */
function secretName(choice: Choice): string {
  return `key ${providerOf(choice)} ${choice.baseUrl}`;
}
