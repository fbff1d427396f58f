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
    const stream = new Response(compressed).body?.pipeThrough(new DecompressionStream('gzip'));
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
   * Does as unsigned() for each place in the array, and much faster.
   * @template {Float64Array | Uint32Array} T
   * @param {T} array
   */
  fill(array) {
    const { bytes } = this;
    let { at } = this;
    for (let i = 0; i < array.length; i++) {
      let byte = bytes[at++];
      let value = byte & 127;
      for (let scale = 128; byte & 128; scale *= 128) {
        byte = bytes[at++];
        value += (byte & 127) * scale;
      }
      array[i] = value;
    }
    this.at = at;
    return array;
  }

  /**
   * Fills the array from the steps between its values.
   * @param {Float64Array} array
   */
  fillSums(array, scale = 1) {
    this.fill(array);
    for (let i = 0, sum = 0; i < array.length; i++) array[i] = sum += array[i] * scale;
    return array;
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
