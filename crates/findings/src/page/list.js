// The ranked list and its filters. The address keeps both, so that a view can be sent to somebody.

/** Rows are made this many at a time, as the list is scrolled. */
const PAGE = 100;
const FILTERS = { target: 'All targets', pass: 'All passes', kind: 'All kinds', state: 'All states' };

const all = JSON.parse(byId('index').textContent).map((finding, number) => ({ ...finding, number }));
const [list, pane, more, search] = ['list', 'detail', 'more', 'search'].map(byId);
const wide = matchMedia('(min-width: 960px)');
const filters = {};
const rows = new Map();
/** The groups whose look-alikes are listed. */
const unfolded = new Set();
/** The findings that match, the same by group, and those of them that have a row. */
let matches = [];
let groups = new Map();
let shown = [];
let chosen = null;

const facet = (finding, name) => finding[name] || 'unknown';

function tally(findings, name) {
  const counts = new Map();
  for (const finding of findings) counts.set(facet(finding, name), (counts.get(facet(finding, name)) ?? 0) + 1);
  return counts;
}

/** The findings that pass the search, and every filter but `ignored`. */
function matching(ignored) {
  const words = search.value.toLowerCase().split(/\s+/);
  const passes = (finding) => (name) => name === ignored || !filters[name] || facet(finding, name) === filters[name];
  return all.filter((finding) => {
    finding.text ??= [finding.title, finding.fingerprint, finding.target, finding.pass].join(' ').toLowerCase();
    return Object.keys(FILTERS).every(passes(finding)) && words.every((word) => finding.text.includes(word));
  });
}

function fillMenu(name) {
  const counts = tally(matching(name), name);
  if (filters[name] && !counts.has(filters[name])) counts.set(filters[name], 0);
  const option = ([value, count]) => html('option', { value }, `${value.slice(0, 60)} (${count})`);
  const options = [...counts].sort((a, b) => b[1] - a[1]).map(option);
  byId(name).replaceChildren(html('option', { value: '' }, FILTERS[name]), ...options);
  byId(name).value = filters[name];
  byId(name).classList.toggle('set', filters[name] !== '');
}

const leader = (finding) => groups.get(finding.group)[0];

/** Open findings are listed by tier, and the others after them by state. A group stays with its first. */
function heading(finding) {
  const { state, tier } = leader(finding);
  return state === 'open' ? tier : state.replace(/^./, (it) => it.toUpperCase());
}

function foldButton({ group }) {
  const [isOpen, others] = [unfolded.has(group), groups.get(group).length - 1];
  const button = html('button', { class: 'fold', id: `fold-${group}`, 'aria-expanded': isOpen }, `${others.toLocaleString('en')} like it`);
  button.onclick = () => {
    const [count, scrolled] = [rows.size, [byId('overview').scrollTop, scrollY]];
    if (!unfolded.delete(group)) unfolded.add(group);
    refresh(count);
    byId('overview').scrollTop = scrolled[0];
    scrollTo(0, scrolled[1]);
    byId(button.id).focus({ preventScroll: true });
  };
  return button;
}

function extend(count) {
  const sizes = tally(matches.map((finding) => ({ heading: heading(finding) })), 'heading');
  for (let at = rows.size; at < Math.min(count, shown.length); at++) {
    const finding = shown[at];
    if (!at || heading(shown[at - 1]) !== heading(finding)) {
      list.append(html('h2', {}, html('span', {}, heading(finding)), html('b', {}, sizes.get(heading(finding)))));
    }
    const isFirst = finding === leader(finding);
    const row = html('button', { class: isFirst ? 'row' : 'row alike' }, html('span', { class: 'title' }, inline(finding.title)), notes(finding));
    row.onclick = () => reveal(finding === chosen && !wide.matches ? null : finding);
    rows.set(finding, list.appendChild(row));
    if (isFirst && groups.get(finding.group).length > 1) list.append(foldButton(finding));
  }
  more.hidden = rows.size === shown.length;
  more.textContent = `${(shown.length - rows.size).toLocaleString('en')} more`;
}

/** A wide window shows the finding beside the list, and a narrow one under its row. */
function choose(finding) {
  rows.get(chosen)?.removeAttribute('aria-current');
  chosen = finding ?? (wide.matches ? shown[0] : null);
  document.querySelector('main').append(pane);
  pane.replaceChildren();
  if (!chosen) return;
  extend(shown.indexOf(chosen) + 1);
  rows.get(chosen).setAttribute('aria-current', 'true');
  if (!wide.matches) rows.get(chosen).after(pane);
  if (document.readyState !== 'loading') showDetail(pane, chosen);
}

function reveal(finding) {
  choose(finding);
  rows.get(chosen)?.scrollIntoView({ block: wide.matches ? 'nearest' : 'start' });
  remember();
}

function plot() {
  if (all.length) byId('plot').replaceChildren(drawPlot(matches, all, byId('plot').clientWidth));
}

function refresh(count = PAGE) {
  matches = matching();
  groups = new Map();
  for (const finding of matches) (groups.get(finding.group) ?? groups.set(finding.group, []).get(finding.group)).push(finding);
  shown = matches.filter((finding) => finding === leader(finding) || unfolded.has(finding.group));
  const total = counted(all.length, 'finding');
  const folded = groups.size < matches.length ? `, in ${counted(groups.size, 'group')}` : '';
  byId('count').textContent = (matches.length === all.length ? total : `${matches.length.toLocaleString('en')} of ${total}`) + folded;
  const kinds = tally(matches, 'kind');
  const key = (kind) => html('span', { class: `kind ${kind}` }, `${kinds.get(kind).toLocaleString('en')} ${kind}`);
  byId('legend').replaceChildren(...KINDS.filter((kind) => kinds.has(kind)).map(key));
  Object.keys(FILTERS).forEach(fillMenu);
  rows.clear();
  list.replaceChildren(shown.length ? '' : html('p', {}, all.length ? 'No finding matches.' : 'There are no findings.'));
  extend(Math.max(count, PAGE));
  choose(shown.includes(chosen) ? chosen : null);
  plot();
}

function remember() {
  const state = Object.entries({ ...filters, search: search.value, finding: chosen?.fingerprint });
  history.replaceState(null, '', `#${new URLSearchParams(state.filter(([, value]) => value))}`);
}

function recall() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const name in FILTERS) filters[name] = state.get(name) ?? '';
  search.value = state.get('search') ?? '';
  const named = matching().find((finding) => finding.fingerprint === state.get('finding'));
  if (named && all[named.number - 1]?.group === named.group) unfolded.add(named.group);
  refresh();
  if (named) reveal(named);
}

for (const name of ['search', ...Object.keys(FILTERS)]) {
  byId(name).addEventListener(name === 'search' ? 'input' : 'change', ({ target }) => {
    if (name in FILTERS) filters[name] = target.value;
    refresh();
    remember();
  });
}
document.onkeydown = (event) => {
  if (event.target.matches('input, select') || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = (by) => reveal(shown[shown.indexOf(chosen) + by] ?? chosen);
  const keys = { j: () => step(1), k: () => step(-1), c: () => byId('copy')?.click(), '/': () => search.focus() };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
};
more.onclick = () => extend(rows.size + PAGE);
new IntersectionObserver(([entry]) => entry.isIntersecting && more.click(), { rootMargin: '400px' }).observe(more);
wide.onchange = () => choose(chosen);
document.addEventListener('DOMContentLoaded', () => (location.hash ? reveal : choose)(chosen));
onhashchange = recall;
onresize = plot;
recall();
