/** Each guide's title, by its topic. Its text is in docs/guides/TOPIC.md. */
export const GUIDES = {
  achievements: 'Achievements',
  files: 'A Game with files',
  insights: "A Game's insights",
  playtests: 'Playtesting a Game',
  rules: 'Rules on the server',
};

export const TOPICS = Object.keys(GUIDES);

const plainly = (name: string) => name.trim().toLowerCase().replace(/s$/, '');

/** Ignores case, and whether the name is singular or plural. */
export const topicNamed = (name: string) =>
  TOPICS.find((topic) => plainly(topic) === plainly(name));
