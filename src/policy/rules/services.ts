import type { Rule } from "../decision.js";
import { anyCommand, commandOf, runsTaskNamed } from "../services/commands.js";
import { apiWrite } from "../services/requests.js";
import { running, type Step } from "../step.js";

const deployTool = anyCommand({
  "kubectl oc":
    "(?<!(?:get|describe|logs|explain|can-i|diff|config) .*)(?:apply|create|delete|replace|patch|edit|scale|set|drain|expose|rollout (?:restart|undo|resume))",
  "helm helmfile":
    "(?<!(?:plugin|repo|diff) )(?:install|upgrade|uninstall|delete|rollback|apply|sync|destroy)",
  "terraform tofu terragrunt": "^(?:run-all )?(?:apply|destroy|import|taint|state (?:rm|mv|push))",
  "pulumi skaffold": "^(?:up|update|destroy|run|deploy)",
  "cdk cdktf sam serverless sls sst eb copilot azd amplify firebase netlify ntl kamal cap dep mina kapp wrangler fly flyctl railway supabase":
    "deploy(?::\\w+)?|^(?:destroy|publish|rollback|up|remove)|apps destroy",
  "vercel vc": "--prod|--production|^(?:deploy|promote|rollback|redeploy|remove|alias|\\.)|^$",
  heroku: "container:release|(?:releases:)?rollback|pipelines:promote|apps:destroy|ps:scale",
  aws: "deploy|create-deployment|(?:create|update|delete)-(?:stack|service|environment)|update-function-code|execute-change-set|s3 (?:sync|cp|rm) .*s3://\\S*prod\\S*",
  "gcloud az doctl":
    "(?<!(?:list|describe) .*)(?:deploy|create-deployment|(?:webapp|containerapp) up|deployment \\w+ create|update-traffic|config-zip)",
  "wrangler fastly deck": "(?:deployments|versions) rollback|activate|^(?:gateway )?sync",
  "argocd flux": "app (?:sync|rollback)|reconcile",
  "docker nomad": "stack deploy|service update|job run",
  "ansible-playbook": "(?<!--(?:syntax-check|list-\\w+).*)\\S+\\.ya?ml(?!.*--(?:syntax-check|list-))",
  gh: "workflow run \\S*(?:deploy|prod)\\S*",
  git: "^push (?:heroku|dokku)",
});

function deploys(step: Step): boolean {
  const { name, args = [] } = commandOf(step) ?? {};
  // With only options, `vercel` deploys; `vercel build --prod` doesn't.
  if (
    /^(?:vercel|vc)$/.test(name ?? "") &&
    /^(?:build|pull|env|ls|list|logs|inspect|dev)$/.test(args[0] ?? "")
  )
    return false;
  return deployTool(step) || runsTaskNamed(step, /^(?:re)?deploy(?:prod\w*)?$/);
}

const NOT_PRODUCTION =
  /(?:^|[^a-z])(?:staging|stage|stg|dev|development|preview|test|local|localhost|sandbox|qa|minikube|kind|docker-desktop)(?:$|[^a-z])/i;

function namesProduction(step: Step): boolean {
  const { name = "", args = [] } = commandOf(step) ?? {};
  return [name, ...args].some((word) => /(?:^|[^a-z])(?:prod|production|prd|live)(?:$|[^a-z])/i.test(word));
}

/** A deploy is to production unless the command says otherwise. A manifest's name doesn't choose a cluster. */
function isProduction(step: Step): boolean {
  const { name = "", args = [] } = commandOf(step) ?? {};
  if (namesProduction(step)) return true;
  if (/^(?:vercel|vc|netlify|ntl)$/.test(name))
    return args.some((arg) => /^(?:promote|rollback|remove|alias|-p)$/.test(arg));
  const settings = args.filter(
    (arg) => arg !== "--stage" && (!/\/|\.\w+$/.test(arg) || name === "ansible-playbook"),
  );
  return ![name, ...settings.map((arg) => arg.replace(/^--stage=/, ""))].some((word) =>
    NOT_PRODUCTION.test(word),
  );
}

const permissionTool = anyCommand({
  "gh glab":
    "^repo (?:delete|archive|unarchive|transfer|rename|members (?:add|remove))|^repo (?:edit|update) .*--(?:visibility|default-?branch|allow-forking|enable-secret-\\S+)|(?:deploy-key|ssh-key|gpg-key) (?:add|delete)|^auth refresh",
});
const PERMISSION_PATH =
  /\/(?:collaborators|protection|protected_(?:branches|tags)|rulesets|teams|members(?:hips)?|invitations|permissions|(?:deploy_)?keys|transfer|share|access_tokens)(?:[/?]|$)|(?:^|\/)(?:repos\/[^/]+\/[^/]+|projects\/[^/]+)\/?$/;
const PERMISSION_MUTATION =
  /(?:BranchProtectionRule|RepositoryRuleset|TeamsRepository|transferRepository|archiveRepository)\s*\(/;

/** The API's ways to do what `gh pr comment`, `gh pr edit` and `gh issue create` do, which can all be taken back. */
function isDiscussion(arg: string): boolean {
  const path =
    /^\S*\/(?:issues|pulls|merge_requests|discussions)(?:\/[^/\s]+)?(?:\/(?:comments|reviews|labels|notes|reactions)\b.*|\/\d+(?:\/\w+)?)?$/s;
  const mutation =
    /^query=\s*mutation[^{]*\{\s*(?:\w+: ?)?(?:(?:un)?resolveReviewThread|add\w*(?:Comment|Reply))\b/;
  return (path.test(arg) && !arg.endsWith("/merge")) || (mutation.test(arg) && !/\bmerge\w+\(/.test(arg));
}

const publishTool = anyCommand(
  {
    "npm pnpm yarn bun": "^(?:npm )?(?:publish|unpublish|deprecate|dist-tag (?:add|rm)|owner (?:add|rm))",
    "cargo poetry uv hatch flit pdm lerna changeset vsce ovsx jsr deno": "^(?:publish|yank)",
    "twine setup.py": "upload",
    "gem docker podman nuget dotnet helm jj hg sl": "--push|^(?:(?:image|nuget|git|compose) )?(?:push|yank)",
    "mvn mvnw gradle gradlew": "deploy|release:perform|publish(?!ToMavenLocal)\\w*",
    "semantic-release release-it np gh-pages goreleaser": ".*",
    "gh glab":
      "^(?:(?:pr|mr) merge|mr create .*--(?:push|fill)|release (?:create|delete|edit|upload)|repo (?:create|sync|edit)|workflow (?:disable|run(?! (?:ci|tests?|lint|checks?|e2e)(?:\\.ya?ml)?(?: |$)))|issue delete|gist create)",
    git: "^(?:(?:subtree|lfs) push|svn dcommit|p4 submit|send-email)",
    svn: "^(?:commit|ci)",
  },
  { goreleaser: "^(?:check|healthcheck|init|build|--version|-v)|--snapshot(?!=f)" },
);

const migrationTool = anyCommand({
  "manage.py django-admin django": "^(?:migrate|flush|reset_db)",
  "alembic aerich": "upgrade|downgrade|stamp",
  flask: "db (?:upgrade|downgrade|stamp)",
  "rails rake": "db:(?:migrate(?!:status)|rollback|reset|drop|setup|prepare|schema:load|seed)\\S*",
  prisma: "migrate (?:deploy|dev|reset|resolve)|db (?:push|execute|seed)",
  "knex sequelize sequelize-cli typeorm mikro-orm artisan console ace":
    "(?:db:|doctrine:migrations:)?migrate(?!\\S*:(?:status|make|list))\\S*|migration:(?:run|revert|up|down|fresh)|schema:(?:sync|drop)|db:(?:drop|wipe)",
  "drizzle-kit": "push\\S*|migrate|drop",
  "flyway liquibase goose dbmate migrate sqitch atlas diesel sqlx node-pg-migrate db-migrate":
    "migrate(?! (?:diff|status|add|info|new|lint))|up|down|update|rollback|clean|reset|redo|drop|deploy|revert|apply|migration run",
  mix: "ecto\\.(?:migrate|rollback|reset|drop|setup)",
  "dotnet supabase wrangler": "database (?:update|drop)|db (?:push|reset)|migrations? (?:up|apply)",
});

export const SERVICE_RULES: readonly Rule[] = [
  {
    id: "production-deploy",
    tier: 4,
    reason: "Production deploys are off, and a deploy counts as one unless it names another environment.",
    wayForward: "Prepare the change, and give the user the command to run; or name a staging environment.",
    examples: ["vercel --prod", "kubectl apply -f app.yaml", "terraform apply", "npm run deploy"],
    match: (step) => deploys(step) && isProduction(step) && `deploy to production with ${running(step)}`,
    assumes: (step) => !namesProduction(step),
  },
  {
    id: "repository-permissions",
    tier: 4,
    reason: "Changing who can see or write to a repository is off.",
    wayForward: "Tell the user which setting to change on the code host.",
    examples: ["gh repo edit --visibility public", "gh api -X PUT repos/o/r/collaborators/x"],
    match: (step) =>
      (permissionTool(step) ||
        apiWrite(step)?.some((arg) => PERMISSION_PATH.test(arg) || PERMISSION_MUTATION.test(arg))) &&
      `change a repository's permissions with ${running(step)}`,
  },
  {
    id: "deploy",
    tier: 3,
    reason: "A deploy changes a system that others use.",
    examples: ["kubectl --context staging apply -f app.yaml", "netlify deploy"],
    match: (step) => deploys(step) && `deploy with ${running(step)}`,
  },
  {
    id: "publish",
    tier: 3,
    reason: "What is published or merged can't be taken back.",
    examples: ["npm publish", "docker push acme/app:1", "gh pr merge 12"],
    match: (step) =>
      (publishTool(step) ||
        apiWrite(step)?.every((arg) => !isDiscussion(arg)) ||
        runsTaskNamed(step, step.argv[0] === "make" ? /^publish$/ : /^(?:publish|release)$/)) &&
      `publish with ${running(step)}`,
  },
  {
    id: "migration",
    tier: 3,
    reason: "A migration changes data that git can't restore.",
    examples: ["python manage.py migrate", "npx prisma migrate deploy", "npm run db:migrate"],
    match: (step) =>
      (migrationTool(step) ||
        (!/^(?:rails|rake|mix|migrate)$/.test(commandOf(step)?.name ?? "") &&
          runsTaskNamed(step, /^migrat(?:e|ions?)$/))) &&
      `migrate a database with ${running(step)}`,
  },
];
