/* What etcd's JSON gateway answers. It leaves out every field that has its zero value, and writes 64-bit numbers as strings. */

import { isJsonObject } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";

export interface KeyValue {
  readonly key: string;
  readonly value?: string;
  readonly mod_revision: string;
}

interface Range {
  readonly kvs?: readonly KeyValue[];
}

export interface Reply extends Range {
  readonly header: { readonly cluster_id?: string };
  readonly succeeded?: boolean;
  readonly responses?: readonly { readonly response_range?: Range }[];
  readonly deleted?: string;
  readonly canceled?: boolean;
  readonly token?: string;
  readonly ID?: string;
  readonly TTL?: string;
}

/** An answer of etcd's own, with its gRPC status code. */
export class EtcdError extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

const UNKNOWN = 2;

const isReply = lazyGuard<Reply>(() => {
  const [text, flag] = [z.optional(z.string()), z.optional(z.boolean())];
  const kvs = z.optional(z.array(z.object({ key: z.string(), value: text, mod_revision: z.string() })));
  return z.object({
    header: z.object({ cluster_id: text }),
    kvs,
    succeeded: flag,
    responses: z.optional(z.array(z.object({ response_range: z.optional(z.object({ kvs })) }))),
    deleted: text,
    canceled: flag,
    token: text,
    ID: text,
    TTL: text,
  });
});

const isFailure = lazyGuard(() =>
  z.object({ message: z.string(), grpc_code: z.optional(z.number()), code: z.optional(z.number()) }),
);

/** A streaming call wraps each reply in `result`, and its failure in `error`. */
export function replyOf(line: string): Reply {
  const answer = parseIfValid(line, isJsonObject) ?? {};
  const failure = isJsonObject(answer.error) ? answer.error : answer;
  if (isFailure(failure)) throw new EtcdError(failure.message, failure.grpc_code ?? failure.code ?? UNKNOWN);
  const reply = answer.result ?? answer;
  if (!isReply(reply)) throw new Error("the answer is not that of etcd 3.4 or later");
  return reply;
}
