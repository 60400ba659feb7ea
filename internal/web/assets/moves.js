// aiming is the id of the targets of the choice that has been picked, if any.
let aiming = "";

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
  (id ? byId(id).querySelector("button") : picked)?.focus();
}

// give sends the command of a button or a form, with the question that it answers.
function give(element, text) {
  const question = element.closest("[data-question]");
  let taken;
  return whileBusy(question ?? element, async () => {
    // What answers no question cannot go stale, so only time sets a double tap apart from a second order.
    const doubleTap = new Promise(resolve => setTimeout(resolve, question ? 0 : 600));
    taken = await say(text, question?.dataset.question);
    // The answer to these comes in the story.
    if (taken && element.closest("#about")) showTab("play");
    await doubleTap;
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
