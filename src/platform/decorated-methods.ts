import { Injectable } from '@nestjs/common';
import { DiscoveryService, MetadataScanner, Reflector } from '@nestjs/core';

export interface DecoratedMethod<Metadata> {
  /** `Class.method` */
  location: string;
  metadata: Metadata;
  call: (...args: unknown[]) => unknown;
}

/** Finds the methods of every provider that carry a decorator's metadata. */
@Injectable()
export class DecoratedMethods {
  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
    private readonly reflector: Reflector,
  ) {}

  find<Metadata>(key: symbol): DecoratedMethod<Metadata>[] {
    // A provider that is also registered under an alias appears twice.
    const instances = new Set(
      this.discovery.getProviders().map(({ instance }): unknown => instance),
    );
    return [...instances].flatMap((instance) =>
      instance instanceof Object ? this.findOn<Metadata>(instance, key) : [],
    );
  }

  private findOn<Metadata>(instance: object, key: symbol): DecoratedMethod<Metadata>[] {
    const prototype = Object.getPrototypeOf(instance) as object;
    return this.scanner.getAllMethodNames(prototype).flatMap((name) => {
      const method = Reflect.get(prototype, name) as (...args: unknown[]) => unknown;
      const metadata = this.reflector.get<Metadata | undefined>(key, method);
      if (metadata === undefined) return [];
      const location = `${instance.constructor.name}.${name}`;
      return [{ location, metadata, call: method.bind(instance) }];
    });
  }
}
