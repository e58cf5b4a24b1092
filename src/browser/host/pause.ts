type Reason = 'player' | 'hidden' | 'about' | 'sign-in';

/** The Game is paused while any reason holds, so that ending one does not end the others. */
export class Pause {
  private readonly reasons = new Set<Reason>();

  constructor(private readonly onChange: (paused: boolean) => void) {}

  get isPaused(): boolean {
    return this.reasons.size > 0;
  }

  set(reason: Reason, holds: boolean): void {
    const wasPaused = this.isPaused;
    if (holds) this.reasons.add(reason);
    else this.reasons.delete(reason);
    if (this.isPaused !== wasPaused) this.onChange(this.isPaused);
  }
}
