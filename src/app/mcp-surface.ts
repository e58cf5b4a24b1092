import type { McpOptions } from '../mcp/mcp-options.js';

export const MCP_SURFACE: McpOptions = {
  instructions: `MiraDock hosts web games, each one HTML file or a page with its files, and gives people a link to play them.

To ship a Game:
1. Read get_game_sdk_spec. An ordinary HTML game runs unchanged; the SDK is optional.
2. Call validate_game and fix its errors until ok is true. This is free, while saving HTML uses an hourly budget.
3. Call publish_game. It makes a draft: play it with playtest_game, or at its testUrl in a browser.
4. If the Game submits scores, define its boards with set_game_leaderboards. Give it a cover with set_game_image.
5. Call update_game with publish: true, and give the person playUrl. show_game lets them play in the chat. show_game lets them play in the chat.

For a Game with images, sounds or a build step: zip its built folder, call create_upload, and run the command that it gives. get_guide explains files, achievements, playtests, and rules that run on the server.

To change a Game that people play: read it with get_game, call update_game with stage: true, try testUrl, then call publish_staged or discard_staged. For a small change, use get_game_source and edit_game instead of sending the whole file. To roll back, call release_game with a versionId from list_game_versions. list_games finds a Game that you do not remember.

To sell things: define them with set_game_skus, try them at testUrl for no money, then call set_game_monetization.

To see how a Game is doing, call get_game_insights for its errors and where players leave, get_game_stats and get_game_reports. After you fix a reported fault, tell the player with update_game_report.

If you do not see playtest_game, create_upload, get_guide, list_games, show_game and the tools for source and versions, connect to /mcp/all on this server.

Every tool acts as the account behind your credential. A failed call changes nothing, and its message says what to do next.`,

  defaultToolset: [
    'get_game_sdk_spec',
    'validate_game',
    'publish_game',
    'update_game',
    'set_game_leaderboards',
    'set_game_skus',
    'set_game_monetization',
    'set_game_image',
    'get_game',
    'get_game_stats',
    'get_game_reports',
    'update_game_report',
    'publish_staged',
    'discard_staged',
    'set_game_access',
    'add_game_member',
    'remove_game_member',
    'report_issue',
  ],
};
