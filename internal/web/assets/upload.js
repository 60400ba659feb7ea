// The CM's form for a file of sheets. A file is imported only as it was when its effect was shown.
import {closest, findAll, need} from "./dom.js";
import {ask, showOutcome, whileBusy} from "./requests.js";

/** @type {File | undefined} a copy of the file whose effect was shown */
let previewed;

/** @param {Element} upload */
function questionsOf(upload) {
  return findAll("[data-asks]", HTMLElement, upload);
}

/**
 * The answers for one file do not stand for the next.
 * @param {Element} upload
 */
function withdrawQuestions(upload) {
  for (const question of questionsOf(upload)) {
    question.hidden = true;
    for (const input of question.querySelectorAll("input")) input.checked = false;
  }
}

addEventListener("input", ({target}) => {
  const upload = closest(target, "#upload");
  if (!upload) return;
  need("[name=apply]", HTMLElement, upload).hidden = true;
  if (closest(target, "[name=file], [name=pasted]")) withdrawQuestions(upload);
});

// Otherwise a browser would not notice that the same file was chosen again, once it has been mended.
addEventListener("click", ({target}) => {
  if (target instanceof HTMLInputElement && target.matches("#upload [name=file]")) target.value = "";
});

/**
 * Reads the chosen file anew, and reports whether that worked. A browser refuses one that has changed meanwhile.
 * @param {FormData} sent
 */
async function readFile(sent) {
  const file = sent.get("file");
  if (!(file instanceof File) || !file.name) return true;
  if (!sent.has("apply")) {
    previewed = await file.arrayBuffer().then(bytes => new File([bytes], file.name), () => undefined);
  }
  if (previewed) sent.set("file", previewed);
  return !!previewed;
}

addEventListener("submit", event => {
  const upload = event.target;
  if (!(upload instanceof HTMLFormElement) || upload.id !== "upload") return;
  event.preventDefault();
  const apply = need("[name=apply]", HTMLElement, upload), outcome = need(".outcome", HTMLElement, upload);
  const sent = new FormData(upload);
  if (event.submitter === apply) sent.set("apply", "");
  upload.dataset.touched = "";
  whileBusy(upload, async () => {
    if (!await readFile(sent)) {
      need("[name=file]", HTMLInputElement, upload).value = "";
      return showOutcome(outcome, {error: "That file has changed since you chose it. Choose it again."});
    }
    const reply = await ask("file", sent);
    apply.hidden = !reply.report || sent.has("apply");
    if (sent.has("apply") && !reply.error) upload.reset();
    for (const question of questionsOf(upload)) question.hidden &&= !reply.asks?.includes(question.dataset.asks ?? "");
    // Bestiaries nearly all call it that.
    if (reply.faults?.some(fault => /\bhit_points\b/.test(fault))) need("[name=columns]", HTMLTextAreaElement, upload).value ||= "Hit Points=hp";
    showOutcome(outcome, reply);
    outcome.scrollIntoView(); // The questions come after it.
  });
});
