import { parse, tokenize } from "@huggingface/jinja";
import { at, refuse } from "../errors.ts";
import type { Piece } from "./scan.ts";

type Token = ReturnType<typeof tokenize>[number];
/** `depth` counts the brackets around it, which the library's tree forgets. */
export type Operator = { value: string; depth?: number };

/** The parts of the library's tree that we render. It exports no types for them. */
export type Expression =
  | { type: "StringLiteral" | "Identifier"; value: string }
  | { type: "IntegerLiteral" | "FloatLiteral"; value: number }
  | { type: "ArrayLiteral" | "TupleLiteral"; value: Expression[] }
  | { type: "ObjectLiteral"; value: Map<Expression, Expression> }
  | { type: "MemberExpression"; object: Expression; property: Expression; computed: boolean }
  | { type: "SliceExpression"; start?: Expression; stop?: Expression; step?: Expression }
  | { type: "CallExpression"; callee: Expression; args: Expression[] }
  | { type: "KeywordArgumentExpression"; key: { value: string }; value: Expression }
  | { type: "FilterExpression"; operand: Expression; filter: Expression }
  | { type: "TestExpression"; operand: Expression; negate: boolean; test: { value: string } }
  | { type: "UnaryExpression"; operator: Operator; argument: Expression }
  | { type: "BinaryExpression"; operator: Operator; left: Expression; right: Expression }
  | { type: "Ternary"; condition: Expression; trueExpr: Expression; falseExpr: Expression }
  | { type: "SelectExpression"; lhs: Expression; test: Expression };

export type Statement =
  | Expression
  | { type: "If"; test: Expression; body: Statement[]; alternate: Statement[] }
  | { type: "For"; loopvar: Expression; iterable: Expression; body: Statement[]; defaultBlock: Statement[] }
  | { type: "Set"; assignee: Expression; value: Expression | null; body: Statement[] }
  /** One stands before each piece and holds its index, so that the tree leads back to lines and includes. */
  | { type: "Comment"; value: string };

export type NodeOf<Type extends Statement["type"]> = Extract<Statement, { type: Type }>;

const TAGS = ["if", "elif", "else", "endif", "for", "endfor", "set", "endset"];
const MOST_TOKENS_IN_A_TAG = 2000;

export function parsePieces(pieces: Piece[], file: string): Statement[] {
  const lines: number[] = [];
  const tokens = pieces.flatMap((piece, index) => {
    const own = at({ file, line: piece.line }, () => tokensOf(piece));
    const all: Token[] = [{ type: "Comment", value: String(index) }, ...own];
    for (const _ of all) lines.push(piece.line);
    return all;
  });
  // The library's errors name no place, but the last token that it looked at does.
  let last = 0;
  const watched = new Proxy(tokens, {
    get(target, key) {
      if (typeof key === "string" && /^\d/.test(key)) last = Number(key);
      return Reflect.get(target, key);
    },
  });
  try {
    return parse(watched).body as Statement[];
  } catch {
    const what = last < tokens.length ? "this tag" : 'a block with no "endif", "endfor" or "endset"';
    return at({ file, line: lines[last] ?? lines.at(-1) }, () => refuse(what, CHECK_IT));
  }
}

const CHECK_IT = "Check it for a typo, and that docs/prompts.md lists what it uses.";

function tokensOf({ kind, text }: Piece): Token[] {
  if (kind === "include") return [];
  if (kind === "text") return [{ type: "Text", value: text }];
  const tag = /\w+/.exec(text)?.[0] ?? "";
  if (kind === "{%" && !TAGS.includes(tag)) refuse(`the tag "${tag}"`);
  const tokens = tokenizeTag(`${kind} ${text} ${kind === "{{" ? "}}" : "%}"}`);
  if (tokens.length > MOST_TOKENS_IN_A_TAG)
    refuse(`a tag of more than ${MOST_TOKENS_IN_A_TAG} words and signs`);
  let depth = 0;
  return tokens.map((token) => {
    depth += Number(token.type.startsWith("Open")) - Number(token.type.startsWith("Close"));
    return { ...token, depth };
  });
}

function tokenizeTag(tag: string): Token[] {
  // The library deletes this tag of its own wherever it stands, even inside a string.
  if (/\{%-?\s*(end)?generation/.test(tag)) refuse('a string that holds a "generation" tag');
  try {
    return tokenize(tag);
  } catch {
    return refuse("this tag", CHECK_IT);
  }
}
