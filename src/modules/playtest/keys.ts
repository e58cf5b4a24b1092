const NAMES = [
  'Space',
  'Enter',
  'Escape',
  'Tab',
  'Backspace',
  'Delete',
  'Shift',
  'Control',
  'Alt',
  'Home',
  'End',
  'PageUp',
  'PageDown',
  'ShiftLeft',
  'ShiftRight',
  'ControlLeft',
  'ControlRight',
  'ArrowLeft',
  'ArrowRight',
  'ArrowUp',
  'ArrowDown',
];
const NICKNAMES = new Map([
  ['esc', 'escape'],
  ['return', 'enter'],
  ['ctrl', 'control'],
  ['spacebar', 'space'],
]);

/** The browser's name for a key, however it was typed. */
export function keyNamed(typed: string): string | undefined {
  if (/^([ -~]|Key[A-Z]|Digit\d|F[1-9]|F1[0-2])$/.test(typed)) return typed;
  const bare = typed.toLowerCase().replace(/[\s_-]/g, '');
  const wanted = NICKNAMES.get(bare) ?? bare;
  return NAMES.find((name) => [wanted, `arrow${wanted}`].includes(name.toLowerCase()));
}
