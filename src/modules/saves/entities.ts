export const SAVE_ENTITIES = [];
