// Stands in for node:worker_threads in the frequent commands, which seldom start a thread.
// biome-ignore-all lint/style/useNodejsImportProtocol: the prefixed name leads back to this file
export function Worker(...args) {
  return new (require("worker_threads").Worker)(...args);
}
