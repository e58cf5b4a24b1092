// Starts the product, publishes every Game in examples/ over MCP, and serves until Ctrl-C.
import { readExamples } from './demo-examples.js';
import { openMemory } from './demo-memory.js';
import { createAccountIfMissing, createToken, startServer } from './demo-product.js';
import { connect, isRefusedToken, publishExample } from './demo-publish.js';

const USERNAME = 'demo';

async function signIn(url, memory) {
  try {
    if (memory.token) return await connect(url, memory.token);
  } catch (error) {
    // It was revoked, or belongs to another database.
    if (!isRefusedToken(error)) throw error;
  }
  const password = await createAccountIfMissing(USERNAME);
  if (password) console.log(`Made the account ${USERNAME}, with the password ${password}`);
  memory.token = await createToken(USERNAME);
  await memory.save();
  return connect(url, memory.token);
}

async function publishAll(url, dataDir, examples) {
  const memory = await openMemory(dataDir);
  const agent = await signIn(url, memory);
  const games = [];
  try {
    for (const example of examples) {
      const { game, sent } = await publishExample(agent, example, memory.sent[example.slug]);
      memory.sent[example.slug] = sent;
      await memory.save();
      games.push(game);
    }
  } finally {
    await agent.close();
  }
  return games;
}

function printLinks(url, games) {
  const width = Math.max(...games.map(({ title }) => title.length));
  const row = (title, link) => console.log(`  ${title.padEnd(width)}  ${link}`);
  console.log('\nPlay the examples:\n');
  for (const { title, playUrl } of games) row(title, playUrl);
  const shops = games.filter(({ skus }) => skus.length > 0);
  if (shops.length > 0) console.log('\nTry a shop with no money, for the next hour:\n');
  for (const { title, testUrl } of shops) row(title, testUrl);
  console.log(`\nServing at ${url}. Press Ctrl-C to stop.`);
}

let server;
try {
  const examples = await readExamples();
  server = await startServer();
  await server.ready();
  printLinks(server.url, await publishAll(server.url, server.dataDir, examples));
  process.exitCode = await server.exited;
} catch (error) {
  if (!server?.wasInterrupted) {
    console.error(`The demo failed. ${error.message}`);
    process.exitCode = 1;
  }
  await server?.stop();
}
