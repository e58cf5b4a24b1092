import { migrate } from '../../src/platform/database/schema.js';
import { useProduct } from '../support/product.js';

const product = useProduct();

const drift = async () =>
  (await product.dataSource.driver.createSchemaBuilder().log()).upQueries.map(({ query }) => query);

test('the migrations build exactly what the entities describe', async () => {
  expect(await drift()).toEqual([]);
});

test('every migration can be undone and applied again', async () => {
  const names = product.dataSource.migrations.map((migration) => migration.constructor.name);
  for (let left = names.length; left > 0; left--) await product.dataSource.undoLastMigration();
  expect(await drift()).not.toEqual([]);
  expect(await migrate(product.dataSource)).toEqual(names);
  expect(await drift()).toEqual([]);
});
