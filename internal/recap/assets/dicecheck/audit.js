// Makes the checks of audit.go, but goes on after a fault, to count every die.
import {yieldToBrowser} from "./export.js";
import {bytesOf, DiceStream} from "./stream.js";
/** @import {Draw, Entry, Export, SeedUse} from "./export.js" */

const maxSides = 1_000_000;
const seededSources = ["fair", "void"];
const unseededSources = ["forced", "scripted", "adopted", "secret"];
const stepsBetweenYields = 1000;

/**
 * @typedef {object} SeedAudit
 * @property {SeedUse} use
 * @property {number} next the number of the draw that should come next
 * @property {string} [actualHash] of the seed, if it is revealed
 * @property {DiceStream} [stream] if the seed is revealed, and has the SHA-256 given for it
 */

export class Audit {
  /** @param {Export} data */
  constructor(data) {
    this.data = data;
    /** @type {Map<number | undefined, SeedAudit>} */
    this.seeds = new Map();
    /** @type {Map<string, number>} how many dice came from each source that is no seed */
    this.unseeded = new Map();
    this.agreeing = 0;
    this.disagreeing = 0;
    this.unrevealed = 0;
    this.secretRolls = 0;
    this.firstWrongDie = "";
    this.firstOtherFault = "";
    this.nextEntry = data.first;
    this.latestSeed = 0;
    this.checksum = sha256.create();
  }

  async run() {
    for (const use of this.data.seeds) this.addSeed(use);
    let steps = 0;
    for (const entry of this.data.entries) {
      this.checkEntry(entry);
      for (const [index, draw] of (entry.draws ?? []).entries()) {
        this.checksum.update(`${entry.n} ${draw.sides} ${draw.face} ${draw.source}\n`);
        this.checkDraw(draw, `Entry ${entry.n}, die ${index + 1}`);
        if (++steps % stepsBetweenYields === 0) await yieldToBrowser();
      }
      if (++steps % stepsBetweenYields === 0) await yieldToBrowser();
    }
    this.checkTotals();
    return this;
  }

  /**
   * Keeps the first, since the later ones mostly follow from it.
   * @param {string} sentence
   */
  fault(sentence) {
    this.firstOtherFault ||= sentence;
  }

  /** @param {SeedUse} use */
  addSeed(use) {
    if (this.seeds.has(use.number)) this.fault(`Seed ${use.number} is listed twice.`);
    /** @type {SeedAudit} */
    const seed = {use, next: use.from};
    this.seeds.set(use.number, seed);
    if (typeof use.seed !== "string") return;
    if (!/^[0-9a-f]{64}$/.test(use.seed)) return this.fault(`Seed ${use.number} is not 64 hex digits.`);
    seed.actualHash = sha256(bytesOf(use.seed));
    if (seed.actualHash !== use.sha256) return this.fault(`Seed ${use.number} does not have the SHA-256 that is given for it.`);
    seed.stream = new DiceStream(use.seed);
  }

  /** @param {Entry} entry */
  checkEntry(entry) {
    if (entry.n !== this.nextEntry) this.fault(`Entry ${entry.n} stands where entry ${this.nextEntry} should: one is missing or out of order.`);
    this.nextEntry++;
    for (const event of entry.events ?? []) {
      const use = this.seeds.get(event.amount)?.use;
      if (event.kind === "seed.announced" && (!use?.sha256 || use.sha256 !== event.new)) {
        this.fault(`Seed ${event.amount} is not the one that was announced in entry ${entry.n}.`);
      } else if (event.kind === "seed.revealed" && (!use?.seed || use.seed !== event.new)) {
        this.fault(`Seed ${event.amount} is not the one that was revealed in entry ${entry.n}.`);
      } else if (event.kind === "rolled.secret") {
        // A page is told of a secret roll, but not of its dice.
        this.secretRolls++;
      }
    }
  }

  /**
   * @param {Draw} draw
   * @param {string} place
   */
  checkDraw(draw, place) {
    const {sides, face, source} = draw;
    if (!Number.isInteger(sides) || sides < 1 || sides > maxSides) return this.fault(`${place}: no die has ${sides} sides.`);
    if (!Number.isInteger(face) || face < 1 || face > sides) this.fault(`${place}: a d${sides} has no face ${face}.`);
    if (seededSources.includes(source)) this.recompute(draw, place);
    else if (unseededSources.includes(source)) this.unseeded.set(source, (this.unseeded.get(source) ?? 0) + 1);
    else this.fault(`${place}: no die has the source “${source}”.`);
  }

  /**
   * @param {Draw} draw
   * @param {string} place
   */
  recompute({sides, face, seed: seedNumber = 0, n: number = 0}, place) {
    const seed = this.seeds.get(seedNumber);
    if (!seed) return this.fault(`${place}: its seed, ${seedNumber}, is not listed.`);
    if (!Number.isSafeInteger(number) || number < 0) return this.fault(`${place}: no draw has the number ${number}.`);
    if (seedNumber < this.latestSeed) this.fault(`${place} is from seed ${seedNumber}, after seed ${this.latestSeed}: a die is out of order.`);
    if (number !== seed.next) this.fault(`${place} is draw ${number} of seed ${seedNumber}, where draw ${seed.next} should be: a die is missing, repeated or out of order.`);
    this.latestSeed = seedNumber;
    seed.next = number + 1;

    if (!seed.use.seed) this.unrevealed++;
    if (!seed.stream) return;
    const rightFace = seed.stream.face(number, sides);
    if (face === rightFace) {
      this.agreeing++;
    } else {
      this.disagreeing++;
      this.firstWrongDie ||= `${place}: the d${sides} shows ${face}, but seed ${seedNumber} gives ${rightFace}.`;
    }
  }

  checkTotals() {
    const {first, last, entries} = this.data;
    if (this.nextEntry !== last + 1) this.fault(`The entries should run from ${first} to ${last}, but there are ${entries.length}.`);
    for (const {use, next} of this.seeds.values()) {
      if (next !== use.to) this.fault(`Seed ${use.number} should have ${use.to - use.from} draws here, but has ${next - use.from}: a die is missing or added.`);
    }
    // A wrong die spoils the checksum too, and is already named.
    if (!this.firstWrongDie && this.checksum.hex() !== this.data.dice_checksum) {
      this.fault("The dice do not match their checksum: one that cannot be recomputed was changed, dropped or moved.");
    }
  }
}
