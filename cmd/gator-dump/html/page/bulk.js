// Reads the compressed varints that hold the intervals and the samples.

class BulkReader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  /** @param {string} base64 */
  static async open(base64) {
    const text = atob(base64);
    const compressed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) compressed[i] = text.charCodeAt(i);
    const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream('gzip'));
    return new BulkReader(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  /** Multiplies, since a shift would keep only 32 bits. */
  unsigned() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  }

  signed() {
    const isNegative = this.bytes[this.at] & 1;
    return Math.floor(this.unsigned() / 2) * (isNegative ? -1 : 1);
  }

  /**
   * A count, and then so many items.
   * @template T
   * @param {() => T} readItem
   */
  list(readItem) {
    return Array.from({ length: this.unsigned() }, readItem);
  }
}

/**
 * The first index whose value is at least `limit`.
 * @param {Float64Array} sorted
 * @param {number} limit
 */
function firstAtLeast(sorted, limit, low = 0, high = sorted.length) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
