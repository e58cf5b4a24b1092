export interface LogSize {
  first: number;
  last: number;
  /** Room for entries that later ones must not push out, such as errors. */
  important: number;
}

/** Keeps the first entries, the last ones and the important ones, in order, and counts the rest. */
export class BoundedLog<Entry extends object> {
  dropped = 0;
  private readonly kept = new Map<string, Entry & { count: number }>();
  /** The keys of the entries that later ones push out, oldest first. */
  private readonly recent: string[] = [];
  private readonly room: LogSize;

  constructor(size: LogSize) {
    this.room = { ...size };
  }

  get entries(): (Entry & { count: number })[] {
    return [...this.kept.values()];
  }

  /** An entry with the key of one that is kept takes its place, and raises its count. */
  add(entry: Entry, isImportant = false, key = JSON.stringify(entry)): void {
    const known = this.kept.get(key);
    this.kept.set(key, { ...entry, count: (known?.count ?? 0) + 1 });
    if (known) return;
    if (isImportant && this.room.important > 0) this.room.important--;
    else if (this.room.first > 0) this.room.first--;
    else if (this.recent.push(key) > this.room.last) {
      const oldest = this.recent.shift() ?? key;
      this.dropped += this.kept.get(oldest)?.count ?? 0;
      this.kept.delete(oldest);
    }
  }
}
