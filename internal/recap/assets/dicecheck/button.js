// Runs the check when the button is pressed, and shows what it found.
import {Audit} from "./audit.js";
import {fetchExport} from "./export.js";
import {findingsOf, seedFacts} from "./report.js";
/** @import {SeedAudit} from "./audit.js" */
/** @import {Findings} from "./report.js" */

const mostSeedsUnfolded = 3;
const [checkButton, findingsBox, seedsBox, seedList] = ["check", "findings", "seeds", "seed-list"]
  .map(id => /** @type {HTMLElement} */ (document.getElementById(id)));

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {Findings} findings */
function showFindings({verdict, headline, details}) {
  findingsBox.className = verdict;
  findingsBox.replaceChildren(element("p", element("strong", headline)), ...details.map(sentence => element("p", sentence)));
}

/** @param {SeedAudit[]} seeds */
function showSeeds(seeds) {
  // The seed that is announced as a scene ends has no part in that scene.
  const shown = seeds.filter(({use}) => use.seed || use.to > use.from);
  seedsBox.hidden = shown.length === 0;
  seedsBox.toggleAttribute("open", shown.length <= mostSeedsUnfolded);
  seedList.replaceChildren(...shown.map(seed =>
    element("dl", ...seedFacts(seed).flatMap(([name, value]) => [element("dt", name), element("dd", value)]))));
}

async function checkDice() {
  // A button that is really disabled would lose the keyboard's focus.
  if (checkButton.hasAttribute("aria-disabled")) return;
  checkButton.setAttribute("aria-disabled", "true");
  showFindings({verdict: "unchecked", headline: "Checking…", details: []});
  showSeeds([]);
  try {
    const audit = await new Audit(await fetchExport()).run();
    showFindings(findingsOf(audit));
    showSeeds([...audit.seeds.values()]);
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    showFindings({verdict: "unchecked", headline: "Nothing was checked.", details: [`The dice could not be read: ${cause}.`]});
  } finally {
    checkButton.removeAttribute("aria-disabled");
  }
}

checkButton.addEventListener("click", checkDice);
checkButton.hidden = false;
