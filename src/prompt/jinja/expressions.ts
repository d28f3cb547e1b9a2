import { exactly } from "../decimal.ts";
import { refuse } from "../errors.ts";
import { Float, Tuple, type Value } from "../python/values.ts";
import { allowed, type Builtin, METHODS, RANGE, TESTS } from "./builtins.ts";
import { FILTERS } from "./filters.ts";
import { COMPARISONS, OPERATORS, toNumber } from "./operators.ts";
import type { Expression, NodeOf } from "./parse.ts";
import {
  integerOf,
  isTrue,
  member,
  numberOf,
  plain,
  type Result,
  slice,
  textOf,
  Undefined,
} from "./results.ts";
import type { Names, Scope } from "./scope.ts";

export type Evaluate = (scope: Scope) => Result;

const CONSTANTS: Record<string, Value> = {
  true: true,
  True: true,
  false: false,
  False: false,
  none: null,
  None: null,
};

const LOOP: Record<string, (index: number, length: number) => Value> = {
  index: (index) => index + 1,
  index0: (index) => index,
  revindex: (index, length) => length - index,
  revindex0: (index, length) => length - index - 1,
  first: (index) => index === 0,
  last: (index, length) => index === length - 1,
  length: (_index, length) => length,
};

/** The library parses, but its interpreter computes as JavaScript does: "1" == 1, -1 % 3 is -1, True prints true. */
export function compileExpression(node: Expression, names: Names): Evaluate {
  const compile = (inner: Expression) => compileExpression(inner, names);
  switch (node.type) {
    case "StringLiteral":
      return constant(node.value);
    case "IntegerLiteral":
      return constant(exactly(node.value) + 0);
    case "FloatLiteral":
      return constant(new Float(node.value));
    case "Identifier":
      return compileName(node.value, names);
    case "ArrayLiteral":
    case "TupleLiteral": {
      const items = node.value.map(compile);
      const kind = node.type === "TupleLiteral" ? Tuple : Array;
      return (scope) => kind.from(items, (item) => plain(scope.spend(item(scope))));
    }
    case "ObjectLiteral": {
      const entries = Array.from(node.value, ([key, value]) => [compile(key), compile(value)] as const);
      return (scope) =>
        Object.fromEntries(
          entries.map(([key, value]) => [textOf(key(scope)), plain(scope.spend(value(scope)))]),
        );
    }
    case "MemberExpression":
      return compileMember(node, names);
    case "CallExpression":
      return compileCall(node, names);
    case "FilterExpression": {
      const { callee, args } =
        node.filter.type === "CallExpression" ? node.filter : { callee: node.filter, args: [] };
      return compileBuiltin(FILTERS, "filter", nameOf(callee), {
        subject: compile(node.operand),
        args,
        names,
      });
    }
    case "TestExpression": {
      const [test, operand] = [allowed(TESTS, "test", node.test.value), compile(node.operand)];
      return (scope) => test(operand(scope)) !== node.negate;
    }
    case "UnaryExpression":
      return compileUnary(node.operator.value, compile(node.argument));
    case "BinaryExpression":
      return compileBinary(node, compile(node.left), compile(node.right));
    case "Ternary":
      return choose(compile(node.condition), compile(node.trueExpr), compile(node.falseExpr));
    case "SelectExpression":
      return choose(compile(node.test), compile(node.lhs), constant(new Undefined()));
    default:
      return refuse("this expression");
  }
}

export function nameOf(node: Expression): string {
  return node.type === "Identifier" ? node.value : refuse("an expression in place of a plain name");
}

function constant(result: Result): Evaluate {
  return () => result;
}

function choose(condition: Evaluate, then: Evaluate, otherwise: Evaluate): Evaluate {
  return (scope) => (isTrue(condition(scope)) ? then(scope) : otherwise(scope));
}

function compileName(name: string, names: Names): Evaluate {
  if (Object.hasOwn(CONSTANTS, name)) return constant(CONSTANTS[name] ?? null);
  if (name === "loop" || name === "self") refuse(`"${name}" in this place`);
  names.read(name);
  return (scope) => scope.get(name);
}

function compileMember({ object, property, computed }: NodeOf<"MemberExpression">, names: Names): Evaluate {
  if (object.type === "Identifier" && object.value === "loop" && names.isInLoop && !computed) {
    const read = allowed(LOOP, "loop attribute", nameOf(property));
    return ({ turn }) => read(turn?.index ?? 0, turn?.length ?? 0);
  }
  const parent = compileExpression(object, names);
  if (property.type === "SliceExpression") {
    const bounds = [property.start, property.stop, property.step].map(
      (bound) => bound && compileExpression(bound, names),
    );
    return (scope) =>
      slice(
        scope.spend(parent(scope)),
        bounds.map((bound) => bound && integerOf(bound(scope))),
      );
  }
  const dotted = !computed && property.type === "Identifier";
  const key = dotted ? constant(property.value) : compileExpression(property, names);
  return (scope) => {
    const whole = parent(scope);
    return member(typeof whole === "string" ? scope.spend(whole) : whole, plain(key(scope)), dotted);
  };
}

function compileCall({ callee, args }: NodeOf<"CallExpression">, names: Names): Evaluate {
  if (callee.type !== "MemberExpression" || callee.computed) {
    return compileBuiltin({ range: RANGE }, "function", nameOf(callee), {
      subject: constant(null),
      args,
      names,
    });
  }
  const subject = compileExpression(callee.object, names);
  return compileBuiltin(METHODS, "method", nameOf(callee.property), { subject, args, names });
}

interface Call {
  subject: Evaluate;
  args: Expression[];
  names: Names;
}

function compileBuiltin(
  table: Record<string, Builtin>,
  kind: string,
  name: string,
  { subject, args, names }: Call,
): Evaluate {
  const { parameters, apply } = allowed(table, kind, name);
  const bound: (Evaluate | undefined)[] = parameters.map(() => undefined);
  for (const [position, arg] of args.entries()) {
    const isNamed = arg.type === "KeywordArgumentExpression";
    const index = isNamed
      ? parameters.findIndex((parameter) => parameter.replace("=", "") === arg.key.value)
      : position;
    const parameter = parameters[index];
    if (!parameter || bound[index] || (!isNamed && parameter.startsWith("=")))
      refuse(`the ${kind} "${name}" with these arguments`);
    bound[index] = compileExpression(isNamed ? arg.value : arg, names);
  }
  return (scope) =>
    scope.spend(apply(scope.spend(subject(scope)), ...bound.map((arg) => arg && scope.spend(arg(scope)))));
}

function compileUnary(sign: string, argument: Evaluate): Evaluate {
  if (sign === "not") return (scope) => !isTrue(argument(scope));
  return (scope) => {
    const { value, isFloat } = numberOf(argument(scope));
    return toNumber(sign === "-" ? -value : value, isFloat);
  };
}

function compileBinary(node: NodeOf<"BinaryExpression">, left: Evaluate, right: Evaluate): Evaluate {
  const sign = node.operator.value;
  if (sign === "and" || sign === "or") {
    return (scope) => {
      const first = left(scope);
      return isTrue(first) === (sign === "or") ? first : right(scope);
    };
  }
  checkGrouping(node);
  const operate = allowed(OPERATORS, "operator", sign);
  return (scope) => scope.spend(operate(scope.spend(left(scope)), scope.spend(right(scope))));
}

/** The library groups `a < b < c` and `a + b ~ c` from the left, and Jinja2 does not. */
function checkGrouping({ operator, left }: NodeOf<"BinaryExpression">): void {
  if (left.type !== "BinaryExpression") return;
  const { value: before, depth = 0 } = left.operator;
  const isChain = before in COMPARISONS && operator.value in COMPARISONS;
  const isMixed = operator.value === "~" && (before === "+" || before === "-");
  if ((isChain || isMixed) && depth <= (operator.depth ?? depth)) {
    refuse(
      `"a ${before} b ${operator.value} c"`,
      isChain ? "Join two comparisons with `and`." : "Add parentheses.",
    );
  }
}
