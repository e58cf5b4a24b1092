import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import { McpTool, READ_ONLY } from '../../mcp/mcp-tool.decorator.js';
import { Settings } from '../../platform/config/settings.js';
import { linkOnSite, readManualFile } from '../../platform/manual-files.js';
import { quote } from '../../platform/text.js';
import { GUIDES, topicNamed, TOPICS } from './topics.js';

const CONTENTS = [
  'Call get_guide with one of these topics:',
  ...Object.entries(GUIDES).map(([topic, title]) => `- ${topic}: ${title}`),
].join('\n');

@Injectable()
export class GuidesTools {
  constructor(private readonly settings: Settings) {}

  @McpTool({
    name: 'get_guide',
    title: 'Read a guide',
    description: `Read a guide, with an example, to what get_game_sdk_spec leaves out. Topics: ${TOPICS.join(', ')}.`,
    input: z.object({ topic: z.string().optional() }),
    output: 'text',
    access: 'read',
    annotations: READ_ONLY,
  })
  async getGuide({ topic: asked }: { topic?: string }) {
    if (!asked) return CONTENTS;
    const topic = topicNamed(asked);
    if (!topic) return `There is no guide to ${quote(asked)}. ${CONTENTS}`;
    const { PUBLIC_URL } = this.settings;
    const file = `guides/${topic}.md`;
    // An agent has no page to resolve a relative link against.
    return (await readManualFile(file, PUBLIC_URL)).replace(/(?<=\]\()[^)\s]+/g, (href) => {
      const path = linkOnSite(href, file);
      return path === href ? href : PUBLIC_URL + path;
    });
  }
}
