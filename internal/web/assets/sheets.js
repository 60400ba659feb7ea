const sheets = byId("sheets");
// shownSheets says what the pane shows: the list, a sheet, or a new one.
let shownSheets = {};

async function openSheets(query = {}) {
  if (sheets.querySelector("#sheet[data-touched]") && !confirm("Leave this sheet without saving your changes?")) return;
  shownSheets = query;
  const reply = await ask(new URLSearchParams({sheets: "", ...query}));
  if (shownSheets !== query) return;
  if (reply.error) return showTrouble(reply.error);
  sheets.innerHTML = reply.html;
  sheets.scrollTop = 0;
  (sheets.querySelector("input[name=sheet][required]") ?? sheets).focus();
}

function openSheet({sheet, id}) {
  sheets.append("");
  showTab("sheets");
  return openSheets({sheet, "sheet-id": id});
}

// refreshSheets follows play, unless the reader has begun to fill a form in.
let refreshTimer;
function refreshSheets() {
  const untouched = () => document.body.dataset.tab === "sheets" && !shownSheets.new && !sheets.querySelector("#sheet:is(:focus-within, [data-touched])");
  refreshTimer ??= setTimeout(async () => {
    refreshTimer = null;
    const query = shownSheets, reply = untouched() && await ask(new URLSearchParams({sheets: "", ...query}));
    if (!reply.html || query !== shownSheets || !untouched()) return;
    Idiomorph.morph(sheets, reply.html, {morphStyle: "innerHTML", ignoreActiveValue: true, callbacks: {
      // Approve keeps the version that the CM opened, whatever has changed under their eyes since.
      beforeAttributeUpdated: (name, node) => name !== "open" && !(name === "data-say" && node.dataset.say?.includes(" version=")),
      beforeNodeMorphed: node => !node.matches?.(".outcome, #search"),
    }});
  }, 500);
}

sheets.addEventListener("input", event => event.target.form.dataset.touched = "");
sheets.addEventListener("click", event => {
  const {open, kind, sheet, id} = event.target.closest("[data-open]")?.dataset ?? {};
  if (open === "list") openSheets();
  if (open === "sheet") openSheet({sheet, id});
  if (open === "new") openSheets({new: kind, holder: sheet ?? "", "holder-id": id ?? 0});
});

function showOutcome(place, reply) {
  const lines = reply.error ? [reply.error, ...reply.faults ?? []] : reply.report ?? ["It would change nothing."];
  place.replaceChildren(...lines.map(textContent => Object.assign(document.createElement("p"), {textContent, className: reply.error ? "refusal" : ""})));
  place.scrollIntoView({block: "nearest"});
}

// nextSheet returns what to show once a form has been taken.
function nextSheet(sent) {
  if (sent.has("sheet-id") && !sent.has("delete")) return {sheet: sent.get("is-name"), "sheet-id": sent.get("sheet-id")};
  return sent.get("holder") ? {sheet: sent.get("holder"), "sheet-id": sent.get("holder-id")} : {};
}

sheets.addEventListener("submit", event => {
  event.preventDefault();
  const form = event.target, sent = new URLSearchParams(new FormData(form, event.submitter));
  if (form.id === "search") return openSheets({search: sent.get("search")});
  whileBusy(form, async () => {
    const reply = await ask("form", sent);
    if (!reply.error) {
      delete form.dataset.touched;
      await openSheets(nextSheet(sent));
    }
    showOutcome(sheets.querySelector(".outcome"), reply);
  });
});

// A file is imported only as it was when its effect was shown.
const upload = byId("upload");
const uploadQuestions = upload.querySelectorAll("[data-asks]");

// The answers for one file do not stand for the next.
function withdrawQuestions() {
  for (const question of uploadQuestions) {
    question.hidden = true;
    for (const input of question.querySelectorAll("input")) input.checked = false;
  }
}

upload.addEventListener("input", event => {
  upload.elements.apply.hidden = true;
  if (event.target.matches("[name=file], [name=pasted]")) withdrawQuestions();
});
upload.addEventListener("reset", withdrawQuestions);
upload.addEventListener("submit", event => {
  event.preventDefault();
  const sent = new FormData(upload, event.submitter);
  whileBusy(upload, async () => {
    const reply = await ask("file", sent);
    upload.elements.apply.hidden = !reply.report || sent.has("apply");
    if (sent.has("apply") && !reply.error) upload.reset();
    for (const question of uploadQuestions) question.hidden &&= !reply.asks?.includes(question.dataset.asks);
    showOutcome(upload.querySelector(".outcome"), reply);
    upload.querySelector(".outcome").scrollIntoView(); // The questions come after it.
  });
});
