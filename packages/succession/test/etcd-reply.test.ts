import { expect, test } from "vitest";
import { replyOf } from "../src/stores/etcd-reply.ts";

test.each([
  "<html>502</html>",
  '{"header": {}, "kvs": [{"key": "a"',
  '{"error": null}',
  '{"result": "ok"}',
  '{"header": {}, "kvs": {}}',
  '{"header": {}, "kvs": [{"key": "YQ=="}]}',
  '{"header": {}, "succeeded": "false"}',
])("%s is not taken for an answer", (line) => {
  expect(() => replyOf(line)).toThrow("not that of etcd");
});

test("a failure has its status, in a plain answer and in a stream", () => {
  for (const line of ['{"error":"no","message":"no","code":5}', '{"error":{"message":"no","grpc_code":5}}'])
    expect(() => replyOf(line)).toThrow(expect.objectContaining({ message: "no", status: 5 }));
});
