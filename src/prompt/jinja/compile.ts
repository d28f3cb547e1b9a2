import { at, refuse, withinLimit } from "../errors.ts";
import type { Value } from "../python/values.ts";
import type { Place, Source, Template } from "../types.ts";
import { compileExpression, nameOf } from "./expressions.ts";
import { type Expression, type NodeOf, parsePieces, type Statement } from "./parse.ts";
import { isTrue, itemsOf, printed, type Result } from "./results.ts";
import { type Piece, scan } from "./scan.ts";
import { Names, Scope } from "./scope.ts";

type Render = (scope: Scope) => string;

interface Compiled {
  names: Set<string>;
  render: Render;
}

/** One file, while it is being compiled. */
interface Unit {
  file: string;
  pieces: Piece[];
  /** By the name in the `include`. */
  included: Map<string, Compiled>;
  depth: number;
}

/** Each `elif` counts as a level. */
const DEEPEST = 300;

/** `read` gives the file that an `include` names. */
export async function compileJinja(
  source: Source,
  read: (name: string) => Promise<Source>,
): Promise<Template> {
  const included = new Map<string, Compiled>();
  const compileFile = async (current: Source, open: string[]): Promise<Compiled> => {
    const { file } = current;
    const pieces = scan(current);
    for (const { kind, text: name, line } of pieces) {
      if (kind !== "include" || included.has(name)) continue;
      if (open.includes(name)) at({ file, line }, () => refuse(`"${name}", which includes itself,`));
      included.set(name, await compileFile(await read(name), [...open, name]));
    }
    const names = new Names();
    const render = compileBlock(parsePieces(pieces, file), names, { file, pieces, included, depth: 0 });
    return { names: names.free, render };
  };
  const { names, render } = await compileFile(source, []);
  return { names, render: (vars) => render(new Scope({ vars, steps: 0 })) };
}

function compileBlock(statements: Statement[], names: Names, outer: Unit): Render {
  const unit = { ...outer, depth: outer.depth + 1 };
  if (unit.depth > DEEPEST) refuse(`blocks nested more than ${DEEPEST} deep`);
  const steps: Render[] = [];
  let place: Partial<Place> = {};
  const add = (compile: () => Render) => {
    const here = place;
    const render = at(here, compile);
    steps.push((scope) => at(here, () => render(scope)));
  };
  for (const statement of statements) {
    if (statement.type !== "Comment") {
      add(() => compileStatement(statement, names, unit));
      continue;
    }
    const piece = unit.pieces[Number(statement.value)];
    place = { file: unit.file, line: piece?.line };
    const included = piece?.kind === "include" && unit.included.get(piece.text);
    if (included) add(() => compileInclude(included, names));
  }
  return (scope) => {
    scope.count(steps.length);
    return steps.reduce((text, step) => withinLimit(text + step(scope)), "");
  };
}

function compileInclude(included: Compiled, names: Names): Render {
  for (const name of included.names) names.read(name);
  return (scope) => included.render(scope.inner());
}

function compileStatement(node: Exclude<Statement, { type: "Comment" }>, names: Names, unit: Unit): Render {
  if (node.type === "For") return compileFor(node, names, unit);
  if (node.type === "Set") return compileSet(node, names, unit);
  if (node.type === "If") {
    const test = compileExpression(node.test, names);
    const branch = (body: Statement[]) => names.maybe(() => compileBlock(body, names, unit));
    const [then, otherwise] = [branch(node.body), branch(node.alternate)];
    return (scope) => (isTrue(test(scope)) ? then(scope) : otherwise(scope));
  }
  const evaluate = compileExpression(node, names);
  return (scope) => printed(evaluate(scope));
}

function compileFor(
  { loopvar, iterable, body, defaultBlock }: NodeOf<"For">,
  names: Names,
  unit: Unit,
): Render {
  const isFiltered = iterable.type === "SelectExpression";
  const source = compileExpression(isFiltered ? iterable.lhs : iterable, names);
  const [filterNames, bodyNames] = [names.inner(), names.inner(true)];
  compileTarget(loopvar, filterNames);
  const assign = compileTarget(loopvar, bodyNames);
  const filter = isFiltered ? compileExpression(iterable.test, filterNames) : () => true;
  const each = compileBlock(body, bodyNames, unit);
  const otherwise = compileBlock(defaultBlock, names.inner(), unit);
  return (scope) => {
    // Each turn has its own scope: what one sets, the next does not see.
    const enter = (item: Value) => assign(scope.inner(), scope.spend(item));
    const turns = itemsOf(source(scope))
      .map(enter)
      .filter((turn) => isTrue(filter(turn)));
    if (turns.length === 0) return otherwise(scope.inner());
    return turns.reduce((text, turn, index) => {
      turn.turn = { index, length: turns.length };
      return withinLimit(text + each(turn));
    }, "");
  };
}

function compileSet({ assignee, value, body }: NodeOf<"Set">, names: Names, unit: Unit): Render {
  const block = compileBlock(body, names.inner(), unit);
  const evaluate = value ? compileExpression(value, names) : (scope: Scope) => block(scope.inner());
  const assign = compileTarget(assignee, names);
  return (scope) => {
    assign(scope, evaluate(scope));
    return "";
  };
}

/** A name, or names to unpack into. */
function compileTarget(target: Expression, names: Names): (scope: Scope, result: Result) => Scope {
  const unpacks = target.type === "TupleLiteral";
  const targets = (unpacks ? target.value : [target]).map(nameOf);
  for (const name of targets) names.bind(name);
  return (scope, result) => {
    const values = unpacks ? itemsOf(result) : [result];
    if (values.length !== targets.length) refuse(`${values.length} values for ${targets.length} names`);
    for (const [index, name] of targets.entries()) scope.set(name, values[index] ?? null);
    return scope;
  };
}
