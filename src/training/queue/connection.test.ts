import { once } from "node:events";
import { createServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "./connection.js";

test.each([
  ["localhost", ["localhost"]],
  ["127.0.0.1", []],
])("rediss://%s sends the server name %j", async (host, expected) => {
  const names = [];
  const server = createServer({ SNICallback: (name, answer) => answer(new Error(`${names.push(name)}`)) });
  await once(server.listen(0, host), "listening");
  onTestFinished(() => void server.close());
  await expect(connect(`rediss://${host}:${server.address().port}`, () => {})).rejects.toThrow(
    "can't reach Redis",
  );
  expect(names).toEqual(expected);
});
