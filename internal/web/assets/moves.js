// aiming is the id of the targets of the choice that has been picked, if any.
let aiming = "";

// settle keeps taps off some buttons for a moment, so that a double tap, or one
// that was meant for what stood there before, does nothing.
function settle(element) {
  element.animate({opacity: [.35, 1], pointerEvents: ["none", "none"]}, 350);
}

// settleAfter runs a change to the page, and settles the questions that it brings or moves.
function settleAfter(change) {
  const places = () => new Map([...document.querySelectorAll(".question")].map(question => {
    const {x, y} = question.getBoundingClientRect();
    return [question, [x, y, ...[...question.querySelectorAll("button")].map(button => button.dataset.say)].join()];
  }));
  const before = places();
  change();
  for (const [question, place] of places()) if (place !== before.get(question)) settle(question);
}

function showAim() {
  const targets = byId(aiming);
  if (!targets) aiming = "";
  for (const group of document.querySelectorAll(".targets")) group.hidden = group !== targets;
  for (const question of document.querySelectorAll("#move .question")) question.classList.toggle("aimed", question.contains(targets));
  for (const card of document.querySelectorAll(".card")) card.classList.toggle("target", !!buttonFor(card));
  document.body.classList.toggle("aiming", !!document.querySelector(".card.target"));
}

function buttonFor(card) {
  return byId(aiming)?.querySelector(`[data-target="${card.dataset.id}"]`);
}

function aim(id) {
  const picked = document.querySelector(`[data-aim="${aiming}"]`);
  aiming = id;
  showAim();
  settle(byId("move"));
  (id ? byId(id).querySelector("button") : picked)?.focus();
}

// give sends the command of a button or a form, with the question that it answers.
function give(element, text) {
  const question = element.closest("[data-question]");
  if ("fight" in element.dataset) text = [text, byId("which-fight")?.value].filter(Boolean).join(" ");
  let taken;
  return whileBusy(question ?? element, async () => {
    taken = await say(text, question?.dataset.question);
    // The answer to these comes in the story.
    if (taken && element.closest("#about")) showTab("play");
    // Only time sets a double tap apart from a second order, and an answered question may outlast its reply for a moment.
    if (taken) await new Promise(resolve => setTimeout(resolve, 600));
  }).then(() => taken);
}

function tapCard(card) {
  if (aiming) return buttonFor(card)?.click();
  if (document.body.dataset.tab !== "cm") return openSheet(card.dataset);
  for (const box of document.querySelectorAll("#tools [data-single]")) box.value = card.dataset.sheet;
}

addEventListener("click", ({target}) => {
  const button = target.closest("button"), card = target.closest(".card");
  if (card) tapCard(card);
  else if (button?.dataset.say) give(button, button.dataset.say);
  else if (button && "aim" in button.dataset) aim(button.dataset.aim);
});

addEventListener("keydown", event => {
  if (event.key === "Escape" && aiming) aim("");
});

function typedIn(box) {
  const value = box.type === "checkbox" && !box.checked ? "" : box.value.trim();
  const quoted = "single" in box.dataset && /^[^"].*[ ,]/.test(value) ? `"${value}"` : value;
  return value && [box.dataset.after, quoted].filter(Boolean).join(" ");
}

addEventListener("submit", async event => {
  const form = event.target;
  if (!form.dataset.say) return;
  event.preventDefault();
  const typed = [...form.querySelectorAll("input, select")].map(typedIn).filter(Boolean);
  if (await give(form, [form.dataset.say, ...typed].join(" "))) form.reset();
});
