// The faces that follow from a seed, by the method of dice/stream.go.

const drawsPerBlock = 8;

/** @param {string} hex */
export function bytesOf(hex) {
  return Uint8Array.from(hex.match(/../g) ?? [], pair => parseInt(pair, 16));
}

export class DiceStream {
  /** @param {string} seed 64 hex digits */
  constructor(seed) {
    this.input = new Uint8Array(32 + 8 + 4);
    this.input.set(bytesOf(seed));
    // One hash serves eight draws.
    this.cachedBlock = 0;
    this.cached = this.hash(0, 0);
  }

  /**
   * @param {number} number of the draw, from 0
   * @param {number} sides
   */
  face(number, sides) {
    const block = Math.floor(number / drawsPerBlock);
    const offset = number % drawsPerBlock * 4;
    if (block !== this.cachedBlock) {
      this.cachedBlock = block;
      this.cached = this.hash(block, 0);
    }
    // Words past the last whole multiple of sides would favour the low faces.
    const limit = 2 ** 32 - 2 ** 32 % sides;
    let word = this.cached.getUint32(offset);
    for (let attempt = 1; word >= limit; attempt++) {
      word = this.hash(block, attempt).getUint32(offset);
    }
    return word % sides + 1;
  }

  /**
   * @param {number} block
   * @param {number} attempt
   */
  hash(block, attempt) {
    const numbers = new DataView(this.input.buffer, 32);
    numbers.setBigUint64(0, BigInt(block));
    numbers.setUint32(8, attempt);
    return new DataView(sha256.arrayBuffer(this.input));
  }
}
