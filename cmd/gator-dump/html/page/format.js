// Numbers as people read and type them. None depends on the reader's locale.

/** @type {Record<string, number>} */
const TIME_UNITS = { '': 1e9, 's': 1e9, 'ms': 1e6, 'us': 1e3, 'µs': 1e3, 'μs': 1e3, 'ns': 1, 'min': 60e9, 'h': 3600e9 };

/**
 * Takes what parse_duration() does, as in 1.5, 250ms or 1:05, and a decimal comma. Otherwise NaN.
 * @param {string} text
 */
function parseTime(text) {
  const [, whole, fraction, unit] = /^(?=[.,]?\d)(\d*(?::[0-5]?\d){0,2})(?:[.,](\d*))? *(s|ms|[uµμ]s|ns|min|h|)$/
    .exec(text.trim().toLowerCase()) ?? [];
  if (whole === undefined || (whole.includes(':') && TIME_UNITS[unit] !== 1e9)) return NaN;
  const count = whole.split(':').reduce((sum, part) => 60 * sum + Number(part), 0);
  return count * TIME_UNITS[unit] + Math.round(Number(`0.${fraction ?? ''}`) * TIME_UNITS[unit]);
}

/** @param {number} ns */
function formatSeconds(ns) {
  return (ns / 1e9).toFixed(9).replace(/\.?0+$/, '');
}

/** @param {number} ns */
function formatDuration(ns) {
  if (ns >= 1e9) return `${(ns / 1e9).toFixed(3)} s`;
  if (ns >= 1e6) return `${(ns / 1e6).toFixed(3)} ms`;
  if (ns >= 1e3) return `${(ns / 1e3).toFixed(3)} µs`;
  return ns >= 0.5 ? `${ns.toFixed(0)} ns` : '0';
}

/**
 * A moment, with the digits that tell it from one `step` away.
 * @param {number} ns
 * @param {number} step
 */
function formatMoment(ns, step) {
  const [scale, unit] = ns < 1e9 && step < 1e8 ? [1e6, 'ms'] : [1e9, 's'];
  const digits = Math.max(0, Math.ceil(Math.log10(scale / Math.max(step, 1)) - 1e-9));
  return ns ? `${(ns / scale).toFixed(digits)} ${unit}` : '0';
}

/** @param {number} count */
function formatCount(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/**
 * @param {number} count
 * @param {string} noun
 */
function formatCounted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {number} weight
 * @param {string} units of its measure
 */
function formatWeight(weight, units) {
  if (units === 'ns') return formatDuration(weight);
  return weight < 1e7 ? formatCount(Math.round(weight)) : formatQuantity(weight, '');
}

/** @param {string} path */
function baseName(path) {
  return path.replace(/\/+$/, '').replace(/.*\//, '');
}

/** @param {number} share */
function formatPercent(share) {
  return `${(100 * (share || 0)).toFixed(1)}%`;
}

/**
 * @param {number} value
 * @param {string} units
 */
function formatQuantity(value, units) {
  if (Number.isNaN(value)) return 'no data';
  if (units === '%') return formatPercent(value / 100);
  const power = Math.abs(value) < 1e4 ? 0 : Math.min(Math.floor(Math.log10(Math.abs(value)) / 3), 6);
  const digits = Number((value / 1000 ** power).toPrecision(4));
  const prefix = ['', 'k', 'M', 'G', 'T', 'P', 'E'][power];
  if (/^(B|Hz|W|J|V|A)(\/s)?$/.test(units)) return `${digits} ${prefix}${units}`;
  return `${digits}${prefix}${/^[^/]/.test(units) ? ' ' : ''}${units}`;
}

/**
 * The least of 1, 2 or 5 times a power of ten that is at least `least`.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find(factor => power * factor >= least) ?? 10);
}
