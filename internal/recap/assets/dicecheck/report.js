// Words an audit for the reader.
/** @import {Audit, SeedAudit} from "./audit.js" */

/** @typedef {{verdict: "agree" | "fault" | "unchecked", headline: string, details: string[]}} Findings */

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
function counted(count, one, many) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/**
 * @param {Audit} audit
 * @returns {Findings}
 */
export function findingsOf(audit) {
  const {agreeing, disagreeing} = audit;
  const checked = counted(agreeing + disagreeing, "die was checked", "dice were checked");
  const unchecked = uncheckedSentences(audit);
  const faults = [audit.firstOtherFault, audit.firstWrongDie].filter(Boolean);
  if (faults.length > 0) {
    const tally = agreeing + disagreeing === 0 ? "No die could be recomputed."
      : `${checked}: ${counted(agreeing, "agrees", "agree")} with the seed, and ${counted(disagreeing, "does", "do")} not.`;
    return {verdict: "fault", headline: "These dice fail the check.", details: [...faults, tally, ...unchecked]};
  }
  if (agreeing === 0) {
    return {verdict: "unchecked", headline: "Nothing was checked.", details: unchecked.length > 0 ? unchecked : ["This recap has no dice."]};
  }
  const headline = `${checked}, and ${agreeing === 1 ? "it agrees" : "they agree"} with the seed.`;
  return {verdict: audit.unrevealed > 0 ? "unchecked" : "agree", headline, details: unchecked};
}

/** @param {Audit} audit */
function uncheckedSentences(audit) {
  const sentences = [];
  if (audit.unrevealed > 0) {
    sentences.push(`${counted(audit.unrevealed, "die", "dice")} cannot be checked yet, as the seed is still in use. Ending a scene reveals it, and so does a CM’s !fair reveal.`);
  }
  const unseeded = [...audit.unseeded].map(([source, count]) => counted(count, `${source} die`, `${source} dice`));
  if (audit.secretRolls > 0) unseeded.push(counted(audit.secretRolls, "secret roll", "secret rolls"));
  if (unseeded.length > 0) {
    sentences.push(`${new Intl.ListFormat("en-GB").format(unseeded)} came from no seed, and cannot be checked.`);
  }
  return sentences;
}

/**
 * Gives a seed's names and values, to be compared with what the room was told.
 * @param {SeedAudit} seed
 * @returns {[string, string][]}
 */
export function seedFacts({use, actualHash}) {
  /** @type {[string, string][]} */
  const facts = [[`Seed ${use.number}`, use.seed ?? "not yet revealed"]];
  if (actualHash) facts.push(["Its SHA-256", actualHash]);
  if (use.sha256 && use.sha256 !== actualHash) facts.push(["Given SHA-256", use.sha256]);
  if (use.to > use.from) facts.push(["Draws here", `${use.from} to ${use.to - 1}`]);
  return facts;
}
