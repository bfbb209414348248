import type { LoopResult } from "../../schemas/state.ts";
import { BacklogStore } from "../backlog/store.ts";
import { readSavedRun } from "../run/journal/state-file.ts";
import { savedFlags } from "../run/options.ts";
import type { NotResumed, RunRequest } from "../run/run-request.ts";
import type { ClientOptions } from "./api/client.ts";
import { publish, type Published } from "./publish.ts";
import { checkPushLogin } from "./push.ts";
import { openRemote } from "./remote.ts";

type PublishRun = (result: LoopResult | NotResumed) => Promise<Published | undefined>;

/**
 * `--pr`, to be called before the run: it takes the tokens out of the agents' reach, and finds a bad
 * login before any agent is paid. Gives what is to be called after the run.
 */
export async function preparePublishing(
  { paths, verb, flags }: RunRequest,
  surroundings: ClientOptions,
): Promise<PublishRun> {
  if (!(flags.pr ?? (verb === "resume" && savedFlags(paths).pr))) return async () => undefined;
  const remote = await openRemote(paths, surroundings);
  await remote.forge?.checkLogin();
  await checkPushLogin(remote);
  return async (result) => {
    const isUnwanted = "started" in result ? result.reason === "loop_is_live" : result.cancelled;
    if (isUnwanted) return undefined;
    const agreedBranch = readSavedRun(paths)?.state?.branch;
    return publish(new BacklogStore(paths), { ...surroundings, agreedBranch });
  };
}
