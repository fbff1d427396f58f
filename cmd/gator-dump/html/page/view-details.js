// The capture's details, with every loss and warning.

/**
 * @param {string} title
 * @param {string[]} texts
 */
function textList(title, texts) {
  const items = texts.map(text => element('li', {}, text));
  return texts.length ? [element('h2', {}, title), element('ul', {}, ...items)] : [];
}

/** @param {Doubt} doubt */
function doubtWithRemedy({ text, remedy }) {
  return remedy ? `${text}. Remedy: ${remedy}` : text;
}

/**
 * @param {State} state
 * @returns {View}
 */
function detailsView(state) {
  const { details, doubts, hints, omissions, listsAllCode, isFiltered } = state.capture.description;
  const leftOut = [...omissions];
  if (!listsAllCode) leftOut.push('the code of the coldest functions');
  if (isFiltered) leftOut.push("the threads or cores that gator-dump's filters excluded");
  const page = box('scroller details',
    element('h2', {}, 'Summary'), factList(details.map(({ label, text }) => [label, text])),
    ...textList('Losses and warnings', doubts.length ? doubts.map(doubtWithRemedy) : ['none']),
    ...textList('Missing symbols', hints),
    ...textList('Left out of this page', leftOut));
  return { elements: [page], update() {} };
}
