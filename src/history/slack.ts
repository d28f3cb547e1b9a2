import type { Problem } from "../problem.ts";
import { slackText } from "../report/escape.ts";
import { MEASURES, TREND_MEASURES } from "../report/findings/figures.ts";
import { sparkline } from "../report/format.ts";
import { headline } from "../report/headline.ts";
import type { Report, TrendPoint } from "../report/types.ts";
import type { Environment } from "../secrets.ts";

const MOST_SUITES = 20;
const MOST_NIGHTS = 30;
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
  return (trend.length > 0 ? TREND_MEASURES : []).map((key) => {
    const { name, show } = MEASURES[key];
    const values = trend.slice(-MOST_NIGHTS).map((night) => night[key]);
    const reference = trend.findLast((night) => night.reference)?.[key];
    return `    ${name} ${sparkline(values)} ${show(values.at(-1))} (reference ${show(reference)})`;
  });
}
