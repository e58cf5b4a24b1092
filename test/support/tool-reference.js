import { outputJsonSchema } from '../../src/mcp/tools/json-schemas.js';

const ACCESS = {
  read: 'Any credential can call it.',
  write: 'It needs a write token, or OAuth with `mcp:write`.',
  'write-token': 'It needs a write token. OAuth tokens cannot call it.',
};

const escaped = (text) => text.replace(/[|<*]/g, '\\$&');

function range(low, high, unit) {
  if (low === undefined && high === undefined) return '';
  if (high === undefined) return `, from ${low}${unit}`;
  return `, ${low === undefined ? 'up' : low} to ${high}${unit}`;
}

function typeOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(', or ');
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(', ');
  if (schema.format) return schema.format;
  if (schema.pattern) return `text like \`${schema.pattern}\``;
  const { type, minLength, maxLength, minimum, maximum, maxItems, items } = schema;
  if (type === 'array') return `list${maxItems ? ` of up to ${maxItems}` : ''}: ${typeOf(items)}`;
  if (type === 'string') return `text${range(minLength, maxLength, ' characters')}`;
  return type + range(minimum, maximum, '');
}

function rowsOf(schema, prefix = '') {
  const { properties = {}, required = [] } = schema.anyOf?.[0] ?? schema;
  return Object.entries(properties).flatMap(([name, field]) => [
    `| \`${prefix}${name}\`${required.includes(name) ? '' : ' (optional)'} | ${typeOf(field)} | ${escaped(field.description ?? '')} |`,
    ...(field.items
      ? rowsOf(field.items, `${prefix}${name}[].`)
      : rowsOf(field, `${prefix}${name}.`)),
  ]);
}

const table = (heading, rows) =>
  [`| ${heading} | Type | Meaning |`, '| --- | --- | --- |', ...rows].join('\n');

function sectionOf({ listing, definition }, isListed) {
  const { name, description, inputSchema } = listing;
  const { output } = definition;
  const notes = [
    ACCESS[definition.access],
    definition.needsClaim && 'A sandbox must be claimed first.',
    !isListed && 'It is listed only at `/mcp/all`.',
  ];
  const inputs = rowsOf(inputSchema);
  return [
    `## ${name}`,
    escaped(description),
    notes.filter(Boolean).join(' '),
    inputs.length > 0 ? table('Argument', inputs) : 'It takes no arguments.',
    output === 'text' ? 'The result is text.' : table('Result', rowsOf(outputJsonSchema(output))),
  ].join('\n\n');
}

/** docs/tool-reference.md, from the registry. */
export function toolReference(registry) {
  const namesIn = (toolset) => registry.list(toolset).map(({ name }) => name);
  return `${[
    '# Tool reference',
    '<!-- Written by `npm run docs`. -->',
    '[MCP endpoint](mcp.md#results-and-errors) lists the errors that any tool can give.',
    registry
      .list('all')
      .map(({ name, title }) => `- [\`${name}\`](#${name}): ${title}`)
      .join('\n'),
    ...namesIn('all').map((name) =>
      sectionOf(registry.find(name), namesIn('default').includes(name)),
    ),
  ].join('\n\n')}\n`;
}
