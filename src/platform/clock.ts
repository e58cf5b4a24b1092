import { Injectable } from '@nestjs/common';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Such as `2026-12-25`. */
export const utcDay = (time: Date) => time.toISOString().slice(0, 10);

/** The only source of the time, so that a test can move it. */
@Injectable()
export class Clock {
  now(): Date {
    return new Date();
  }

  /** A negative span gives a time in the past. */
  fromNow(milliseconds: number): Date {
    return new Date(this.now().getTime() + milliseconds);
  }
}
