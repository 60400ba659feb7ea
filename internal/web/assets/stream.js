// Keeps the page up to date. A browser has only six connections to a host, so just the tab
// that was used last holds a stream. The others poll, as all do behind a proxy that buffers streams.
import {byId, fetchWithin} from "./dom.js";

// The server says something at once, and then every 10 seconds.
const firstEventWithin = 3000, longestSilence = 20000;
const pollInSight = 1000, pollOutOfSight = 4000;

/** @param {"live" | "reconnecting"} state */
function report(state) {
  if (byId("line").className !== state) byId("line").className = byId("line").textContent = state;
}

/**
 * Calls a handler for each kind of event from the server.
 * @param {Record<string, (data: string) => void>} handlers
 * @param {{whileHidden: boolean}} options
 */
export function follow(handlers, {whileHidden}) {
  const tabs = new BroadcastChannel("rollbot");
  /** @type {EventSource | undefined} */
  let source;
  let cursor = document.body.dataset.at ?? "";
  let timer = 0, attempt = 0, failures = 0, leads = false, streamsPass = true;
  /** @type {typeof handlers} */
  const all = {alive() {}, at: data => cursor = data, gone: () => location.reload(), ...handlers};

  /**
   * @param {() => void} next
   * @param {number} delay
   */
  function later(next, delay) {
    clearTimeout(timer);
    timer = setTimeout(next, delay);
  }

  function hangUp() {
    attempt++;
    clearTimeout(timer);
    source?.close();
    source = undefined;
  }

  function connect() {
    hangUp();
    if (!document.hidden && leads && streamsPass) stream();
    else if (!document.hidden || whileHidden) poll();
  }

  function stream() {
    source = new EventSource(`${location.pathname}?live=${encodeURIComponent(cursor)}`);
    // An EventSource does not tell why it failed, but a poll does.
    const pollOnce = () => {
      hangUp();
      report("reconnecting");
      poll();
    };
    source.onerror = pollOnce;
    later(() => {
      streamsPass = false;
      connect();
    }, firstEventWithin);
    for (const [name, handle] of Object.entries(all)) {
      source.addEventListener(name, event => {
        report("live");
        later(pollOnce, longestSilence); // A connection can die without closing.
        handle(event.data);
      });
    }
  }

  async function poll() {
    const own = attempt;
    const answer = await fetchWithin(8000, `${location.pathname}?poll=${encodeURIComponent(cursor)}`).catch(() => undefined);
    if (own !== attempt) return;
    if (answer?.status === 404) return location.reload();
    const events = [...answer?.text.matchAll(/^event: (\w+)\ndata: (.*?)\n\n/gms) ?? []];
    if (!events.length) {
      report("reconnecting");
      return later(poll, Math.min(10000, 500 * 2 ** failures++));
    }
    failures = 0;
    report("live");
    for (const [, name, data] of events) all[name]?.(data.replaceAll("\ndata: ", "\n"));
    later(connect, document.hidden ? pollOutOfSight : pollInSight);
  }

  function lead() {
    leads = true;
    tabs.postMessage("");
    connect();
  }

  // What a phone shows as it wakes is not live until the server has spoken.
  function wake() {
    if (document.hidden) return connect();
    streamsPass = true;
    report("reconnecting");
    lead();
  }

  tabs.onmessage = () => {
    leads = false;
    if (source) connect();
  };
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("pageshow", ({persisted}) => persisted && wake());
  addEventListener("pagehide", hangUp);
  addEventListener("pointerdown", () => leads || lead());
  addEventListener("acted", () => source || connect());
  if (document.hidden) connect();
  else lead();
}
