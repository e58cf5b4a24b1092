export type PauseReason =
  'player' | 'hidden' | 'about' | 'sign-in' | 'report' | 'purchase' | 'share' | `saves-${string}`;

/** Tracks why the Game is paused. It resumes only when every reason has been cleared. */
export class Pause {
  private readonly reasons = new Set<PauseReason>();
  private readonly listeners: ((paused: boolean) => void)[] = [];

  get isPaused(): boolean {
    return this.reasons.size > 0;
  }

  listen(listener: (paused: boolean) => void): void {
    this.listeners.push(listener);
  }

  set(reason: PauseReason, holds: boolean): void {
    const wasPaused = this.isPaused;
    if (holds) this.reasons.add(reason);
    else this.reasons.delete(reason);
    if (this.isPaused === wasPaused) return;
    for (const listener of this.listeners) listener(this.isPaused);
  }
}
