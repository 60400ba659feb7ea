// Keeps the page's stream of updates open.
import {byId} from "./dom.js";

// The server says something every 10 seconds.
const longestSilence = 20000;

/** @param {"live" | "reconnecting"} state */
function report(state) {
  if (byId("line").className !== state) byId("line").className = byId("line").textContent = state;
}

/**
 * Calls a handler for each kind of event from the server. It returns the functions that start and stop it.
 * @param {Record<string, (data: string) => void>} handlers
 */
export function follow(handlers) {
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0, failures = 0;

  function stop() {
    clearTimeout(timer);
    source?.close();
  }

  /**
   * @param {() => void} next
   * @param {number} delay
   */
  function later(next, delay) {
    clearTimeout(timer);
    timer = setTimeout(next, delay);
  }

  function start() {
    stop();
    const {shown} = document.body.dataset;
    source = new EventSource(location.pathname + (shown ? "?live=" + shown : "?live"));
    delete document.body.dataset.shown;
    // A connection can die without closing.
    later(recover, longestSilence);
    source.onerror = recover;
    /** @type {typeof handlers} */
    const all = {alive() {}, gone: () => location.reload(), ...handlers};
    for (const [name, handle] of Object.entries(all)) {
      source.addEventListener(name, event => {
        failures = 0;
        report("live");
        later(recover, longestSilence);
        handle(event.data);
      });
    }
  }

  // An EventSource does not tell why it failed. The page itself says so, if it is gone.
  function recover() {
    stop();
    report("reconnecting");
    fetch(location.pathname, {method: "HEAD", signal: AbortSignal.timeout(5000)})
      .then(answer => answer.status === 404 && location.reload(), () => {});
    later(start, Math.min(10000, 500 * 2 ** failures++));
  }

  addEventListener("online", start);
  return {start, stop};
}
