export const IMAGE_ENTITIES = [];
