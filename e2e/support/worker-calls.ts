/** Withholds the page's calls of these worker methods, so that their jobs keep running until `releaseCalls`. */
export function blockCalls(page, ...methodNames) {
  return page.evaluate((names) => {
    const { postMessage } = Worker.prototype;
    window.blockedCalls = [];
    window.restorePostMessage = () => Object.assign(Worker.prototype, { postMessage });
    window.blockedWorkers = new Set();
    Worker.prototype.postMessage = function (...args) {
      if (names.includes(args[0]?.path?.[0])) window.blockedWorkers.add(this);
      // Later messages to that worker wait too, to preserve their order.
      if (window.blockedWorkers.has(this)) window.blockedCalls.push(() => postMessage.apply(this, args));
      else postMessage.apply(this, args);
    };
  }, methodNames);
}

export const waitForBlockedCalls = (page, count) =>
  page.waitForFunction((expected) => window.blockedWorkers.size >= expected, count);

export function releaseCalls(page) {
  return page.evaluate(() => {
    window.restorePostMessage();
    for (const send of window.blockedCalls.splice(0)) send();
  });
}

export const getJobRow = (page, title) => page.getByRole('group', { name: `${title}…` });
