import LightRunner from 'jest-light-runner/child-process';

/**
 * jest-light-runner answers all its processes when the first asks for the configuration. One that
 * is not listening yet would wait for ever, so each is also answered when it asks.
 */
export default class Runner extends LightRunner {
  _runTest(test) {
    const projectConfig = test.context.config;
    const isFirst = !this._testRunners.has(projectConfig);
    const result = super._runTest(test);
    // In band there are no processes.
    const { threads = [] } = this._testRunners.get(projectConfig).pool;
    const workerData = { globalConfig: this._globalConfig, projectConfig, runtime: this._runtime };
    for (const { process: child } of isFirst ? threads : []) {
      child.on('message', (message) => {
        if (message === 'jest-light-runner-get-worker-data')
          child.send({ type: 'jest-light-runner-worker-data', workerData });
      });
    }
    return result;
  }
}
