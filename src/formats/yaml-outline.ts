import {
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  YAMLException,
} from "js-yaml";
import { LIMITS } from "../limits.ts";

/** How large and deep a node is once its aliases are written out. */
interface Extent {
  chars: number;
  depth: number;
}

const PUNCTUATION_CHARS = 4;
const STILL_OPEN: Extent = { chars: 0, depth: 0 };

function offsetOf(event: Event | undefined): number {
  if (!event || !("anchorStart" in event)) return -1;
  if ("start" in event) return event.start;
  return "valueStart" in event ? event.valueStart : event.anchorStart;
}

/** Where each node of a YAML text lies. Refuses a text past the limits before any value is built. */
export class Outline {
  /** For the event that opens a node, the first event after the node. */
  private readonly ends: Int32Array;
  private readonly anchors = new Map<string, Extent>();
  private readonly items = new Map<number, number[]>();

  constructor(
    private readonly text: string,
    private readonly events: Event[],
  ) {
    this.ends = new Int32Array(events.length);
    for (let at = 0; at < events.length; at = this.after(at)) this.measure(at);
  }

  /** The offset of the key or item at `path` in the first document, or of its nearest ancestor. */
  locate(path: (string | number)[]): number {
    let node = 1;
    let offset = offsetOf(this.events[node]);
    for (const step of path) {
      const isList = this.events[node]?.type === EVENT_ID.SEQUENCE;
      const found = isList ? this.itemsOf(node)[Number(step)] : this.keyOf(node, String(step));
      if (found === undefined) break;
      offset = Math.max(offset, offsetOf(this.events[found]));
      node = isList ? found : this.after(found);
    }
    return offset;
  }

  private after(node: number): number {
    return this.ends[node] ?? this.events.length;
  }

  private childrenOf(node: number): number[] {
    const children = [];
    for (let at = node + 1; at < this.after(node) - 1; at = this.after(at)) children.push(at);
    return children;
  }

  private itemsOf(list: number): number[] {
    const items = this.items.get(list) ?? this.childrenOf(list);
    this.items.set(list, items);
    return items;
  }

  private keyOf(mapping: number, name: string): number | undefined {
    return this.childrenOf(mapping).find((child, index) => {
      const event = this.events[child];
      return index % 2 === 0 && event?.type === EVENT_ID.SCALAR && getScalarValue(this.text, event) === name;
    });
  }

  private measure(node: number): Extent {
    const event = this.events[node] as Event;
    const isAnchored = "anchorStart" in event && event.anchorStart >= 0;
    const anchor = isAnchored ? this.text.slice(event.anchorStart, event.anchorEnd) : undefined;
    this.ends[node] = node + 1;
    if (event.type === EVENT_ID.ALIAS) {
      const target = this.anchors.get(anchor ?? "");
      if (target === STILL_OPEN) this.refuse(node, `the alias *${anchor} is inside its own anchor`);
      return target ?? this.refuse(node, `the alias *${anchor} has no anchor before it`);
    }
    if (anchor) this.anchors.set(anchor, STILL_OPEN);
    const extent =
      event.type === EVENT_ID.SCALAR
        ? { chars: event.valueEnd - event.valueStart + PUNCTUATION_CHARS, depth: 0 }
        : this.measureChildren(node);
    // An inner node may have taken the name over.
    if (anchor && this.anchors.get(anchor) === STILL_OPEN) this.anchors.set(anchor, extent);
    return extent;
  }

  private measureChildren(node: number): Extent {
    const extent = { chars: PUNCTUATION_CHARS, depth: 1 };
    const parent = this.events[node];
    let at = node + 1;
    for (let index = 0; this.events[at]?.type !== EVENT_ID.POP; at = this.after(at), index++) {
      const child = this.measure(at);
      if (parent?.type === EVENT_ID.MAPPING && index % 2 === 0) this.refuseOddKey(at, child, parent);
      extent.chars += child.chars;
      extent.depth = Math.max(extent.depth, child.depth + 1);
      if (extent.chars > LIMITS.expandedYamlChars) {
        this.refuse(at, `its aliases stand for more than ${LIMITS.expandedYamlChars} characters`);
      }
      if (child.depth > LIMITS.nestingDepth) {
        this.refuse(at, `it is nested more than ${LIMITS.nestingDepth} levels deep`);
      }
    }
    this.ends[node] = at + 1;
    return extent;
  }

  /** Both are valid YAML, and neither is what was meant: `{{name}}`, and `{ input: Hello, world }`. */
  private refuseOddKey(key: number, { depth }: Extent, { style }: MappingEvent): void {
    if (depth > 0) this.refuse(key, "a key is not text");
    const value = this.events[key + 1];
    const isMissing = value?.type === EVENT_ID.SCALAR && value.valueStart < 0;
    if (isMissing && style === COLLECTION_STYLE.FLOW) this.refuse(key, "a key between { and } has no value");
  }

  private refuse(node: number, reason: string): never {
    return YAMLException.throwAt(this.text, Math.max(0, offsetOf(this.events[node])), reason);
  }
}
