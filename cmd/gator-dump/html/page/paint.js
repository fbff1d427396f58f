// Drawing on a canvas, in CSS pixels and the theme's colours.

/** Okabe and Ito's palette, lightened so that dark text reads on it in both themes. */
const CATEGORY_COLOURS = ['#6fbdeb', '#f0b43c', '#4fc4a0', '#dc9bc0', '#efe566', '#ee9560', '#a9a4ec'];
const MINOR_COLOURS = ['#aab1bc', '#8791a0', '#c9ced6'];
const TEXT_ON_COLOUR = '#14171c';
const HEAT_GRADES = 8;
const TEXT_ROOM_MIN_PX = 22;

/** @typedef {(name: string) => string} Theme */

/** @returns {Theme} gives the value of a colour in base.css */
function currentTheme() {
  const style = getComputedStyle(document.documentElement);
  return name => style.getPropertyValue(`--${name}`).trim();
}

/**
 * Shares are drawn in a few strengths, and the least that is not nothing still shows.
 * @param {number} share
 */
function heatGrade(share) {
  return Math.ceil(Math.min(share, 1) * HEAT_GRADES - 1e-6);
}

/** @param {number} grade */
function heatOpacity(grade) {
  return 0.2 + 0.8 * grade / HEAT_GRADES;
}

class Painter {
  /**
   * Clears the canvas, and sizes it for the screen.
   * @param {HTMLCanvasElement} canvas
   * @param {number} width
   * @param {number} height
   * @param {Theme} theme
   */
  constructor(canvas, width, height, theme) {
    this.width = width;
    this.height = height;
    this.theme = theme;
    const [across, down] = [width, height].map(size => Math.round(size * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, width + 1, height + 1);
    this.context.font = '11px system-ui, sans-serif';
    this.context.textBaseline = 'middle';
  }

  /**
   * @param {string} colour
   * @param {[x: number, y: number, width: number, height: number]} place
   */
  rectangle(colour, ...place) {
    this.context.fillStyle = colour;
    this.context.fillRect(...place);
  }

  /**
   * @param {string} colour
   * @param {[x: number, y: number, width: number, height: number]} place
   */
  outline(colour, ...[x, y, width, height]) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: 2 });
    this.context.strokeRect(x + 1, y + 1, width - 2, height - 2);
  }

  /**
   * Cuts the text short to fit in `room`, or leaves it out.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} colour
   */
  text(text, x, y, colour, room = Infinity) {
    if (room < TEXT_ROOM_MIN_PX) return;
    const needed = this.context.measureText(text).width;
    const kept = Math.floor(text.length * room / needed) - 2;
    this.context.fillStyle = colour;
    if (needed <= room || kept > 1) this.context.fillText(needed > room ? `${text.slice(0, kept)}…` : text, x, y);
  }

  /**
   * Calls `draw` for each run of equal values.
   * @param {ArrayLike<number>} values
   * @param {(value: number, x: number, width: number) => void} draw
   * @param {number} width that they span
   */
  runs(values, draw, width = this.width) {
    const step = width / values.length;
    for (let start = 0, end = 1; start < values.length; start = end++) {
      while (values[end] === values[start]) end++;
      const x = Math.round(start * step);
      if (!Number.isNaN(values[start])) draw(values[start], x, Math.max(Math.round(end * step) - x, 1));
    }
  }

  /**
   * @param {Float64Array} shares of the height; NaN for none
   * @param {string} colour
   */
  bars(shares, colour, opacity = 1) {
    const { context, height } = this;
    context.fillStyle = colour;
    context.globalAlpha = opacity;
    this.runs(shares, (share, x, width) => {
      const tall = Math.max(Math.min(share, 1) * (height - 3), 1);
      if (share > 1e-9) context.fillRect(x, height - tall, width, tall);
    });
    context.globalAlpha = 1;
  }

  /**
   * The tops of bars, joined up.
   * @param {Float64Array} shares
   * @param {string} colour
   */
  steps(shares, colour) {
    let last = NaN;
    this.context.fillStyle = colour;
    this.runs(shares, (share, x, width) => {
      const y = (this.height - 1.5) - Math.min(share, 1) * (this.height - 4);
      this.context.fillRect(x, y, width, 1.5);
      this.context.fillRect(x, Math.min(y, last), 1, Math.abs(y - last));
      last = y;
    });
  }

  /**
   * A band whose strength follows the shares.
   * @param {Float64Array} shares
   * @param {string} colour
   * @param {number} top
   * @param {number} height
   */
  heat(shares, colour, top, height) {
    this.context.fillStyle = colour;
    this.runs(shares.map(heatGrade), (grade, x, width) => {
      if (grade <= 0) return;
      this.context.globalAlpha = heatOpacity(grade);
      this.context.fillRect(x, top, width, height);
    });
    this.context.globalAlpha = 1;
  }
}
