const MAX_LENGTH = 4000;

/** A match's state for a tool's result. A large one is given as the start of its JSON. */
export function shownState(json: string): unknown {
  if (json.length > MAX_LENGTH) return `${json.slice(0, MAX_LENGTH).toWellFormed()}…`;
  try {
    return JSON.parse(json);
  } catch {
    // Rules that tamper with the sandbox can give any text.
    return json;
  }
}
