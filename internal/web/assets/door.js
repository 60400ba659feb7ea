// A second tap would find the link spent, and lose the seat that the first has won.
let sent = false;
addEventListener("pageshow", () => sent = false);
addEventListener("submit", event => {
  if (sent) event.preventDefault();
  sent = true;
});
