/** Agents and their tests match on these names: add to them, never rename one. */
export const SEVERITY_OF = {
  empty: 'errors',
  not_html: 'errors',
  markdown_fence: 'errors',
  too_large: 'errors',
  too_deep: 'errors',
  truncated: 'errors',
  script_syntax: 'errors',
  import_map_invalid: 'errors',
  bare_import: 'errors',
  host_not_allowed: 'errors',
  insecure_url: 'errors',
  sibling_file: 'errors',
  worker_url: 'errors',
  sdk_unknown_member: 'errors',
  sdk_wrong_case: 'errors',
  time_limit: 'errors',
  memory_limit: 'errors',

  media_blocked: 'warnings',
  network_call: 'warnings',
  storage_unavailable: 'warnings',
  popup_blocked: 'warnings',
  navigation_blocked: 'warnings',
  frame_blocked: 'warnings',
  unpinned_cdn: 'warnings',
  script_not_run: 'warnings',
  doctype_missing: 'warnings',
  viewport_missing: 'warnings',
  hardcoded_price: 'warnings',
  sanitized: 'warnings',

  snapshot_missing: 'info',
  keyboard_only: 'info',
} as const;

export type FindingCode = keyof typeof SEVERITY_OF;
