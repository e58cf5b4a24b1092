const fixture = (tool) => `It calls ${tool}, a tool that only the suite's own test server has.`;
const NO_SUBSCRIPTIONS = 'The tool list never changes, so the server offers no subscriptions.';
const NO_PROMPTS = 'The server offers no prompts.';

/** The checks that do not apply here, each with its reason. Any other must pass. */
export const SKIPPED = {
  'sep-2575-server-rejects-undeclared-capability': fixture('test_missing_capability'),
  'sep-2575-missing-capability-http-400': fixture('test_missing_capability'),
  'sep-2575-http-server-no-independent-requests-on-stream': fixture('test_streaming_elicitation'),
  'sep-2575-server-no-log-without-loglevel': fixture('test_logging_tool'),
  'sep-2575-server-sends-subscription-ack': NO_SUBSCRIPTIONS,
  'sep-2575-server-tags-subscription-id': NO_SUBSCRIPTIONS,
  'sep-2575-server-honors-notification-filter': NO_SUBSCRIPTIONS,
  'sep-2575-server-sends-tools-list-changed-on-subscription': NO_SUBSCRIPTIONS,
  'sep-2575-server-sends-prompts-list-changed-on-subscription': NO_PROMPTS,
  'sep-2549-prompts-list-caching-hints': NO_PROMPTS,
};
