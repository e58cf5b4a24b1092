// Games declare their own `Map` and `Set`, which hide the built-in ones from every script in the
// frame. The bundler points each use of these names at the copies taken here.
export const { Map, Set } = globalThis;
