export const LEADERBOARD_ENTITIES = [];
