import type { Problem } from "../problem.ts";
import { slackText } from "../report/escape.ts";
import { trendRows } from "../report/findings/figures.ts";
import { headline } from "../report/headline.ts";
import type { Report, TrendPoint } from "../report/types.ts";
import type { Environment } from "../secrets.ts";

const MOST_SUITES = 20;
const MARKS = { pass: "✅", fail: "❌", error: "⚠️" };

/** Posts a scheduled run's verdict and trend to SLACK_WEBHOOK_URL, if that is set. A failure only warns. */
export async function postTrend(report: Report, env: Environment): Promise<Problem[]> {
  if (!env.SLACK_WEBHOOK_URL) return [];
  const worstFirst = report.suites.toSorted(
    (a, b) => Number(a.verdict === "pass") - Number(b.verdict === "pass"),
  );
  const lines = [
    `${MARKS[report.verdict]} prompt-evals${env.GITHUB_REPOSITORY ? ` in ${env.GITHUB_REPOSITORY}` : ""}: ${headline(report)}`,
    ...worstFirst
      .slice(0, MOST_SUITES)
      .flatMap(({ name, verdict, trend }) => [`${MARKS[verdict]} ${name}`, ...trendLines(trend ?? [])]),
  ];
  const status = await fetch(env.SLACK_WEBHOOK_URL, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ text: lines.map(slackText).join("\n"), mrkdwn: false, unfurl_links: false }),
    signal: AbortSignal.timeout(10_000),
  }).then(
    (response) => (response.ok ? undefined : `status ${response.status}`),
    () => "no answer",
  );
  return status
    ? [{ message: `The trend was not posted to Slack (${status}).`, help: "Check the webhook." }]
    : [];
}

function trendLines(trend: TrendPoint[]): string[] {
  return trendRows(trend).map(
    ({ name, line, latest, reference }) => `    ${name} ${line} ${latest} (reference ${reference})`,
  );
}
