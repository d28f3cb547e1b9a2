import { type Call, describeCall, type Reply, toHttp } from "./model-server.ts";

interface Item {
  custom_id: string;
  /** Anthropic's name for the request, and OpenAI's. */
  params?: object;
  body?: object;
}

/** A reply function that adds both providers' batch APIs to `reply`. */
export function withBatches(reply: (call: Call) => Reply) {
  const uploads: Item[][] = [];
  const state = {
    batches: [] as Item[][],
    /** Users of the ordinary calls. */
    ordinary: [] as string[],
    /** The items of a batch for these users fail. */
    failing: [] as string[],
    /** Asked at each poll. */
    isFinished: () => true,
    reply: route,
  };
  const ok = (body: object): Reply => ({ status: 200, body });

  function route(call: Call): Reply {
    const { path, body } = call;
    const index = Number(/_(\d+)/.exec(path)?.[1]);
    if (path === "/v1/files") {
      const lines: string[] = body.upload.match(/^\{"custom_id".*/gm);
      return ok({ id: String(uploads.push(lines.map((line) => JSON.parse(line))) - 1) });
    }
    if (path.endsWith("/batches")) {
      return ok({ id: `batch_${state.batches.push(body.requests ?? uploads[body.input_file_id]) - 1}` });
    }
    if (Number.isNaN(index)) {
      state.ordinary.push(call.user);
      return reply(call);
    }
    const items = state.batches[index];
    if (!items) return { status: 404 };
    if (/\/(results|content)$/.test(path)) {
      return void call.response.end(
        items
          .map((item) => resultOf(item, call))
          .reverse()
          .join("\n"),
      );
    }
    if (!state.isFinished()) return ok({ status: "in_progress", processing_status: "in_progress" });
    return ok({ status: "completed", processing_status: "ended", output_file_id: `file_${index}` });
  }

  function resultOf({ custom_id, params, body }: Item, { path, headers, response }: Call): string {
    const call = describeCall(path, headers, params ?? body, response);
    const isFailing = state.failing.includes(call.user);
    const sent = toHttp(call, isFailing ? { status: 500 } : { text: String(reply(call)) });
    const result = isFailing ? { type: "errored" } : { type: "succeeded", message: sent.body };
    return JSON.stringify({
      custom_id,
      ...(params ? { result } : { response: { status_code: sent.status, body: sent.body } }),
    });
  }

  return state;
}
