import 'reflect-metadata';
import { DiscoveryModule } from '@nestjs/core';
import { Test } from '@nestjs/testing';
import { z } from 'zod/v3';
import { DecoratedMethods } from '../../platform/decorated-methods.js';
import { MCP_OPTIONS } from '../mcp-options.js';
import { McpTool, READ_ONLY } from '../mcp-tool.decorator.js';
import { ToolRegistry } from './tool-registry.js';

const greet = {
  name: 'greet',
  title: 'Greet',
  description: 'Says hello.',
  input: z.object({}),
  output: 'text',
  access: 'read',
  annotations: READ_ONLY,
};

class First {
  @McpTool(greet)
  async greet() {
    return 'hello';
  }
}

class Second {
  @McpTool(greet)
  async alsoGreet() {
    return 'hi';
  }
}

async function boot(providers, defaultToolset) {
  const options = { provide: MCP_OPTIONS, useValue: { defaultToolset } };
  const module = await Test.createTestingModule({
    imports: [DiscoveryModule],
    providers: [DecoratedMethods, ToolRegistry, options, ...providers],
  }).compile();
  return module.init();
}

test('a duplicate name stops the boot', async () => {
  await expect(boot([First, Second], [])).rejects.toThrow(
    'Second.alsoGreet declares the tool greet',
  );
});

test('a default toolset that names a missing tool stops the boot', async () => {
  await expect(boot([First], ['greet', 'wave'])).rejects.toThrow('names wave');
});
