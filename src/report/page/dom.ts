import { visibleText } from "../escape.ts";

export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number>;

/** The only way in which data reaches the page: a string becomes a text node. */
function fill<E extends Element>(element: E, attributes: Attributes | string, children: Child[]): E {
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (value !== "") element.setAttribute(name, String(value));
  }
  return append(element, children);
}

export function append<E extends Element>(element: E, child: Child): E {
  if (Array.isArray(child)) for (const inner of child) append(element, inner);
  else if (child) element.append(typeof child === "string" ? visibleText(child) : child);
  return element;
}

export function replace(element: Element, child: Child): void {
  element.replaceChildren();
  append(element, child);
}

/** A string in place of attributes is the class. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string,
  ...children: Child[]
) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(attributes: Attributes | string, onClick: () => void, ...children: Child[]) {
  const element = html("button", attributes, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** Nothing where there is nothing to show. */
export function section(title: string, layout: string, children: Child[]): Child {
  return children.some(Boolean) && html("section", "", html("h2", "", title), html("div", layout, children));
}
