/** Makes the date `start` now. It goes on by `performance.now()`, and so by the fast clock too. */
export function setDate(start: number): void {
  const elapsed = performance.now.bind(performance);
  const origin = start - elapsed();
  const now = () => Math.floor(origin + elapsed());
  const RealDate = Date;
  RealDate.now = now;
  window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget) as Date,
  });
  Object.defineProperty(performance, 'timeOrigin', { value: origin });

  // With no argument, these format the present.
  const { prototype } = Intl.DateTimeFormat;
  for (const name of ['format', 'formatToParts'] as const) {
    const original = Object.create(null, {
      [name]: Object.getOwnPropertyDescriptor(prototype, name) ?? {},
    }) as object;
    Object.defineProperty(prototype, name, {
      get(this: Intl.DateTimeFormat) {
        const method = Reflect.get(original, name, this) as (date: unknown) => unknown;
        return (date: unknown = now()) => method.call(this, date);
      },
    });
  }
}
