// The script of the pages that lead to a table.
import "./confirm.js";

// A second tap would find the link spent, and lose the seat that the first has won.
let sent = false;
addEventListener("pageshow", () => sent = false);
addEventListener("submit", event => {
  if (sent) event.preventDefault();
  sent = true;
});

// The server answers 202 for as long as a request for a seat waits.
async function awaitAnswer() {
  const answer = await fetch(location.pathname, {method: "HEAD"}).catch(() => undefined);
  if (answer?.status === 200 || answer?.status === 404) location.reload();
  else setTimeout(awaitAnswer, 1500);
}

if ("waiting" in document.body.dataset) awaitAnswer();
