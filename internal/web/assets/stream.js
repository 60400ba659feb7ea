const byId = id => document.getElementById(id);
// The server says something every 10 seconds.
const longestSilence = 20000;

// morph brings an element up to date, and leaves what the reader has typed, chosen or opened.
function morph(element, html, morphStyle = "outerHTML") {
  const readers = ["value", "checked", "selected", "open"];
  Idiomorph.morph(element, html, {morphStyle, callbacks: {
    beforeAttributeUpdated: (name, node) => !readers.includes(name) || !!node.closest("datalist"),
  }});
}

function showPart(html) {
  morph(byId(/^<\w+ id="(\w+)"/.exec(html)[1]), html);
  for (const place of document.querySelectorAll(".order [aria-current]")) {
    place.parentElement.scrollLeft = place.offsetLeft - place.parentElement.clientWidth / 3;
  }
}

function announce(text) {
  if (byId("spoken").textContent !== text) byId("spoken").textContent = text;
}

// follow calls a handler for each kind of event from the server, and keeps the line up.
// It returns the functions that start and stop it.
function follow(handlers) {
  let source, timer, failures = 0;
  const report = state => {
    if (byId("line").className !== state) byId("line").className = byId("line").textContent = state;
  };

  function stop() {
    clearTimeout(timer);
    source?.close();
  }

  function later(next, delay) {
    clearTimeout(timer);
    timer = setTimeout(next, delay);
  }

  function start() {
    stop();
    source = new EventSource(location.pathname + "?live" + (document.body.dataset.shown ? "=" + document.body.dataset.shown : ""));
    delete document.body.dataset.shown;
    // A line can die without closing.
    later(recover, longestSilence);
    source.onerror = recover;
    for (const [name, handle] of Object.entries({alive() {}, gone: () => location.reload(), ...handlers})) {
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
