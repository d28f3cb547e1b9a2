import { info } from "@actions/core";
import { context } from "@actions/github";
import { digest } from "../json.ts";
import { type Api, isRefusal } from "./api.ts";
import { thisRun } from "./trigger.ts";

export interface Comment {
  pullRequest: number;
  /** Each check has a comment of its own. */
  checkName: string;
  markdown: string;
  /** Otherwise it only replaces an earlier one. */
  isWorthPosting: boolean;
}

/** Keeps one comment current. */
export async function putComment(api: Api, comment: Comment): Promise<void> {
  const marker = `<!-- prompt-evals ${digest(comment.checkName).slice(0, 12)} run `;
  const body = `${marker}${thisRun()} -->\n${comment.markdown}`;
  const pull = { ...context.repo, issue_number: comment.pullRequest };
  const all = await api.paginate(api.rest.issues.listComments, { ...pull, per_page: 100 });
  const marked = all.filter((posted) => posted.body?.startsWith(marker));
  // Anyone can paste a marker.
  const author = marked.length > 0 && (await ownLogin(api));
  const ours = marked.find((posted) => posted.user?.login === author);
  if (!ours) {
    if (comment.isWorthPosting) await api.rest.issues.createComment({ ...pull, body });
  } else if (Number.parseInt(ours.body?.slice(marker.length) ?? "", 10) > thisRun()) {
    info("A newer run has written the comment, so it stays as it is.");
  } else {
    await api.rest.issues.updateComment({ ...context.repo, comment_id: ours.id, body });
  }
}

async function ownLogin(api: Api): Promise<string> {
  try {
    return (await api.rest.users.getAuthenticated()).data.login;
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  // The job's token and an App's are no user, but GraphQL names their bot.
  return api.graphql<{ viewer: { login: string } }>("{ viewer { login } }").then(
    ({ viewer }) => viewer.login.replace(/(\[bot\])?$/, "[bot]"),
    () => "github-actions[bot]",
  );
}
