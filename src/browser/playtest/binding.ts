declare global {
  interface Window {
    /** Added by the driver to every document. */
    playtestBinding?: (json: string) => void;
  }
}

/** Gives the function that sends a message to the driver, and hides it from later scripts. */
export function takeBinding(): (message: object) => void {
  const binding = window.playtestBinding;
  const { stringify } = JSON;
  delete window.playtestBinding;
  return (message) => binding?.(stringify(message));
}
