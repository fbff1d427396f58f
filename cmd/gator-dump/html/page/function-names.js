// How a function is named, linked to and chosen.

const FUNCTION_CHOICES_MAX = 100;

/** @param {number} inlining */
function inliningMark(inlining) {
  if (inlining === Inlining.partly) return ' [partly inlined]';
  return inlining === Inlining.always ? ' [inlined]' : '';
}

/**
 * The whole name, and where it is declared.
 * @param {{wholeName: string, file?: string, line?: number}} described
 */
function functionTitle({ wholeName, file, line }) {
  return file ? `${wholeName}\n${file}${line ? `:${line}` : ''}` : wholeName;
}

/**
 * @param {State} state
 * @param {number} id
 * @param {number} inlining
 * @param {string} tab that it leads to
 */
function functionLink(state, id, inlining = Inlining.never, tab = 'code') {
  const described = state.capture.description.functions[id];
  const link = box('branch', button(described.name, () => state.go({ ...state.towardsFunction(tab, id), scroll: [] }),
    { className: 'plain', title: functionTitle(described) }));
  if (inlining !== Inlining.never) link.append(element('span', { className: 'faint mark' }, inliningMark(inlining)));
  return link;
}

/** The head of a view that is about one function: which it is, and what it weighs. */
class FunctionChooser {
  /**
   * @param {State} state
   * @param {string} tab
   * @param {[tab: string, title: string]} other view of the same function
   */
  constructor(state, tab, [otherTab, otherTitle]) {
    this.state = state;
    /** -1 if there is none to show, and then `absence` says why. */
    this.id = -1;
    this.absence = '';
    this.list = choiceList(state, 'Function', id => state.towardsFunction(tab, Number(id)));
    this.list.className = 'functions';
    this.status = box('aside');
    this.name = box('whole-name');
    this.toOther = button(otherTitle, () => state.go(state.towardsFunction(otherTab, this.id)));
    this.elements = [box('toolbar', this.list, ...measureControls(state), this.toOther, this.status), this.name];
  }

  /**
   * The hottest function that has source, unless that is a cold one.
   * @param {FunctionCount[]} counts
   */
  firstChoice(counts) {
    const { listings } = this.state.capture.description;
    const withSource = new Set(listings.filter(({ lines }) => lines.length).map(listing => listing.function));
    return (counts.find(({ id, self }) => withSource.has(id) && self * 20 >= counts[0].self) ?? counts[0])?.id ?? -1;
  }

  /** A link that a person wrote may have the short name. */
  named() {
    const { chosen, capture: { description: { functions } } } = this.state;
    const placeBy = (/** @type {'wholeName' | 'name'} */ field) => (
      functions.findIndex(one => one[field] === chosen.function && (!chosen.image || one.image === chosen.image)));
    const id = placeBy('wholeName');
    return id >= 0 ? id : placeBy('name');
  }

  /** @param {'self' | 'total'} order of the list */
  update(order) {
    const { chosen, profile, capture: { description: { functions } } } = this.state;
    const counts = profile.countFunctions();
    const id = this.id = chosen.function ? this.named() : this.firstChoice(counts);
    const { self, total } = counts.find(row => row.id === id) ?? noHits();
    const offered = counts.sort((a, b) => b[order] - a[order]).slice(0, FUNCTION_CHOICES_MAX).map(row => row.id);
    if (id >= 0 && !offered.includes(id)) offered.push(id);
    if (String(offered) !== String([...this.list.options].map(option => option.value))) {
      this.list.replaceChildren(...offered.map(one => new Option(functions[one].name, String(one))));
    }
    this.list.value = String(id);
    this.toOther.disabled = id < 0;
    this.absence = chosen.function
      ? `This page has no function ${chosen.function}${chosen.image ? ` in ${chosen.image}` : ''}.`
      : NOTHING_MATCHES;
    this.name.textContent = id < 0 || functions[id].wholeName === functions[id].name ? '' : functions[id].wholeName;
    this.status.textContent = id < 0 ? '' : `${functions[id].image} · self ${profile.formatWithUnits(self)}, `
      + `total ${profile.format(total)} (${formatPercent(total / profile.total)})`;
  }
}
