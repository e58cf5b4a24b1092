import { SetMetadata } from '@nestjs/common';

export const CHORE = Symbol('chore');

/** Marks a method that one of the workers calls every few minutes. It must be safe to repeat. */
export const Chore = (): MethodDecorator => SetMetadata(CHORE, true);
