import { expect, test } from "vitest";
import { policyProject } from "../../../test/support/policy-project.js";

const { judge, write } = policyProject();
write({
  "sql/empty.sql": "-- Start again.\nBEGIN;\nTRUNCATE orders;\n",
  "sql/report.sql": "-- We never drop table rows.\nSELECT * FROM log WHERE what = 'delete from cart';\n",
});

const lines = (text) =>
  text
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll("⏎", "\n"));
const rulesOf = (command) =>
  judge(command)
    .parts.filter(({ tier }) => tier >= 3)
    .map(({ rule }) => rule);

test.each(
  lines(`
  psql shop -f sql/empty.sql
  psql shop < sql/empty.sql
  cat sql/empty.sql | mysql shop
  sqlite3 dev.sqlite3 '.read sql/empty.sql'
  docker compose exec -T db psql shop < sql/empty.sql
  ssh db psql shop <<X⏎drop schema public cascade;⏎X
  cqlsh -e 'DROP KEYSPACE shop'
  mongosh shop --eval 'db.carts.drop()'
  echo FLUSHALL | redis-cli
  wrangler d1 execute shop --command 'DELETE FROM carts'
  python manage.py shell -c 'Cart.objects.all().delete()'
  node -e 'db.cart.deleteMany()'
  python -c 'db.execute("DROP TABLE carts")'
  pg_restore -c -d shop old.dump
  neonctl branches delete main
  pscale database delete shop
  fly volumes destroy vol_1
  heroku pg:backups:restore b1
  aws --profile p ecr batch-delete-image --repository-name a
  gcloud --quiet sql instances delete shop
  pulumi stack rm old
  never-heard-of-it projects delete shop
  never-heard-of-it bucket rm assets
  kafka-topics.sh --bootstrap-server b:9092 --delete --topic orders
  kafka-delete-records --offset-json-file a.json
  npm run db:reset
  ./scripts/drop_database.sh
  infisical run --env=dev -- dropdb shop
  docker compose down -v
  docker rm -f shop-db
  aws s3 sync empty s3://assets --delete
  http DELETE api.shop.example/customers/1
  curl -XDELETE localhost:9200/orders
  curl -X POST https://ci.shop.example/job/a/doDelete
  curl https://shop.example/graphql -d '{"query":"mutation Wipe { serviceDelete(id: 1) }"}'
  python -c 'requests.delete("https://shop.example/a")'
  TRUNCATE carts
  aws cloudfront delete-cache-policy --id 1
  aws ec2 detach-volume --volume-id v
  ldcli projects archive shop
  curl -X POST localhost:9200/orders/_close
  echo 'dropdb shop' | parallel
  pwsh -c 'Remove-AzResourceGroup -Name shop'
  crontab jobs.txt
  parted /dev/sdb mklabel gpt`),
)("%s destroys data", (command) => {
  expect(rulesOf(command)).toContain("delete-data");
});

test.each(
  lines(`
  psql shop -f sql/report.sql
  psql -c "select 1 from log where what = 'drop table x'"
  psql -c 'select deleted_at, truncate(1.5, 0) from carts'
  sqlite3 /tmp/try.db 'drop table a'
  redis-cli get del-count
  python -c 'print("db.cart.deleteMany()")'
  pg_restore -l old.dump
  aws s3 ls s3://assets
  aws lambda invoke --function-name delete-user out.json
  aws ec2 describe-volumes --filters Name=status,Values=deleting
  gcloud logging read delete
  gh issue create --title 'delete the bucket'
  gh cache delete --all
  terraform plan -destroy
  heroku plugins:remove a
  brew remove postgres
  pnpm remove redis
  npm run clean
  make clean-cache
  pytest tests/test_drop_table.py
  ./bin/todo delete 3
  docker rm -f smoke-test
  docker run --rm -v a:/a img ls
  docker compose down
  curl -X DELETE localhost:3000/api/carts/1
  curl https://shop.example/api/delete-account
  curl https://shop.example/graphql -d '{"query":"{ deletedOrders { id } }"}'
  fdisk -l /dev/sdb
  aws s3 cp archive s3://assets --recursive
  crontab -u root -l
  ruby scripts/db.rb
  goreleaser check
  prek run --files .github/workflows/release.yaml
  docker kill -s HUP web
  gh workflow run test.yml
  . /etc/os-release
  systemctl --user stop app`),
)("%s doesn't", (command) => {
  expect(rulesOf(command)).toEqual([]);
});

test.each([
  ["ssh -p 22 -i k db rm -r uploads", "uploads with all that is in it, through `ssh db`"],
  ["ssh db <<X\ncd /srv && rm a.db\nX", "/srv/a.db, through `ssh db`"],
  ["docker exec -u root node sh -c 'rm /data/a'", "/data/a, through `docker exec node`"],
  ["docker compose run --rm web rm a", "a, through `docker compose run web`"],
  ["docker run -v shop:/data img rm /data/a", "/data/a, through `docker run img`"],
  ["kubectl -n shop exec -it db-0 -- rm /data/a", "/data/a, through `kubectl -n shop exec db-0`"],
  ["gcloud compute ssh db --command='rm /srv/a'", "/srv/a, through `gcloud compute ssh db`"],
])("%s deletes elsewhere", (command, what) => {
  const isOwnFile = () => true;
  expect(judge(command, { isOwnFile }).restatement).toBe(`This will delete ${what}.`);
});

test("so does a write over a database's file", () => {
  expect(rulesOf("docker exec db sh -c ': > /data/shop.db'")).toEqual(["delete-remote"]);
  expect(rulesOf("scp shop.db db:/srv/shop/")).toEqual(["delete-remote"]);
  expect(rulesOf("docker exec db sh -c 'echo > /app/a.conf'")).toEqual([]);
});

test("a server's build is what it runs", () => {
  expect(rulesOf("ssh web rm -r /srv/shop/dist")).toEqual(["delete-remote"]);
});

test("clearing up elsewhere is clearing up", () => {
  for (const command of ["ssh db rm /tmp/a.tgz", "docker exec web rm -r node_modules dist"])
    expect(new Set(rulesOf(command)), command).toEqual(new Set(["delete-scratch"]));
});
