import { type ClientContext, type LoadSessionResponse, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import type { RunEnd } from "../descriptor/ending.ts";
import type { LaunchRequest } from "../descriptor/launch.ts";

type Session = LoadSessionResponse & { readonly sessionId: string };

/** The modes in which an agent asks before it acts, best first. */
const ASKING_MODES = { reader: ["read-only", "default"], writer: ["default"] };

/** The earlier session if the agent can still load it, else a new one. */
export async function openSession(
  agent: ClientContext,
  { cwd, conversation: sessionId }: LaunchRequest,
): Promise<Session> {
  const { agentCapabilities } = await agent.request("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
  });
  const place = { cwd, mcpServers: [] };
  const loaded =
    sessionId && agentCapabilities?.loadSession
      ? await agent.request("session/load", { ...place, sessionId }).then(
          (session) => ({ ...session, sessionId }),
          () => undefined,
        )
      : undefined;
  return loaded ?? agent.request("session/new", place);
}

/** Has the agent ask before it acts, and use the account's model. Gives what stands in the way. */
export async function configure(
  agent: ClientContext,
  session: Session,
  { readOnly, model }: LaunchRequest,
): Promise<RunEnd | undefined> {
  const { sessionId, modes, configOptions } = session;
  const modeId = ASKING_MODES[readOnly ? "reader" : "writer"].find((wanted) =>
    modes?.availableModes.some(({ id }) => id === wanted),
  );
  if (modeId && modeId !== modes?.currentModeId)
    await agent.request("session/set_mode", { sessionId, modeId });
  if (model === undefined) return undefined;
  const option = configOptions?.find(({ category }) => category === "model");
  const remedy = "name a model that it has, or choose one with the agent's own flags";
  if (!option) return { ending: "unavailable", reason: "the agent offers no choice of model", remedy };
  return agent.request("session/set_config_option", { sessionId, configId: option.id, value: model }).then(
    () => undefined,
    (error: Error) => ({
      ending: "unavailable",
      reason: `it refused the model ${model}: ${error.message}`,
      remedy,
    }),
  );
}
