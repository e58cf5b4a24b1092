export default function globalTeardown() {
  return globalThis.dropTemplate();
}
