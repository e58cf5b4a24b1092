import axe from 'axe-core';

/** What axe finds serious or worse, outside any Game. */
export async function violationsOn(page) {
  await page.evaluate(axe.source);
  const options = { iframes: false, resultTypes: ['violations'] };
  const violations = await page.evaluate(
    async (given) => (await globalThis.axe.run(given)).violations,
    options,
  );
  return violations
    .filter(({ impact }) => /serious|critical/.test(impact))
    .map(({ id, nodes }) => `${id} ${nodes[0].html}`);
}
