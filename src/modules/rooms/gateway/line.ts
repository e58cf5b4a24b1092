/** Runs work in the order that it came, and knows how much is waiting. */
export class Line {
  length = 0;
  private last: Promise<unknown> = Promise.resolve();

  join<Result>(work: () => Promise<Result> | Result): Promise<Result> {
    this.length++;
    const result = this.last.then(work);
    const leave = () => this.length--;
    this.last = result.then(leave, leave);
    return result;
  }
}
