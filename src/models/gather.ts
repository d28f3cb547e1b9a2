export interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface Bounds<Item> {
  /** A group leaves once nothing has joined it for this long, or when it is full. */
  quietMs: number;
  mostItems: number;
  mostSize: number;
  sizeOf(item: Item): number;
}

/** Turns items that are wanted at about the same time into groups. `send` settles each, or throws for all. */
export function gatherer<Item, Result>(
  { quietMs, mostItems, mostSize, sizeOf }: Bounds<Item>,
  send: (name: string, group: Waiting<Item, Result>[]) => Promise<void>,
): (name: string, item: Item) => Promise<Result> {
  const groups = new Map<string, { members: Waiting<Item, Result>[]; size: number; timer: NodeJS.Timeout }>();
  const flush = (name: string) => {
    const group = groups.get(name);
    if (!group) return;
    groups.delete(name);
    clearTimeout(group.timer);
    send(name, group.members).catch((error) => {
      for (const { reject } of group.members) reject(error);
    });
  };
  return (name, item) =>
    new Promise((resolve, reject) => {
      const size = sizeOf(item);
      if ((groups.get(name)?.size ?? 0) + size > mostSize) flush(name);
      const group = groups.get(name) ?? { members: [], size: 0, timer: setTimeout(flush, quietMs, name) };
      groups.set(name, group);
      group.size += size;
      group.timer.refresh();
      if (group.members.push({ item, resolve, reject }) >= mostItems) flush(name);
    });
}
