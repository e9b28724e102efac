// Apart from the rest, so that only `dwp ui` loads an HTTP server.

export { serveUi } from "./server.ts";
