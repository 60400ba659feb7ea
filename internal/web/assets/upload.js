// The CM's form for a file of sheets. A file is imported only as it was when its effect was shown.
import {closest, findAll, need} from "./dom.js";
import {ask, showOutcome, whileBusy} from "./requests.js";

const upload = need("#upload", HTMLFormElement);
const apply = need("[name=apply]", HTMLElement, upload), outcome = need(".outcome", HTMLElement, upload);
const questions = findAll("[data-asks]", HTMLElement, upload);

/** The answers for one file do not stand for the next. */
function withdrawQuestions() {
  for (const question of questions) {
    question.hidden = true;
    for (const input of question.querySelectorAll("input")) input.checked = false;
  }
}

upload.addEventListener("input", ({target}) => {
  apply.hidden = true;
  if (closest(target, "[name=file], [name=pasted]")) withdrawQuestions();
});
upload.addEventListener("reset", withdrawQuestions);
upload.addEventListener("submit", event => {
  event.preventDefault();
  const sent = new FormData(upload, event.submitter);
  whileBusy(upload, async () => {
    const reply = await ask("file", sent);
    apply.hidden = !reply.report || sent.has("apply");
    if (sent.has("apply") && !reply.error) upload.reset();
    for (const question of questions) question.hidden &&= !reply.asks?.includes(question.dataset.asks ?? "");
    showOutcome(outcome, reply);
    outcome.scrollIntoView(); // The questions come after it.
  });
});
