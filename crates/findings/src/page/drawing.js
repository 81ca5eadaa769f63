// The inputs in the middle, with the expected lanes on their left and the actual ones on their right.
// Lanes are rows, so that any number of them fits a phone.

const LANE_PITCH = 25;
const CELL_HEIGHT = 20;
const CHARACTER_WIDTH = 7.3;
/** Of more input lanes than these, only those are drawn that a route starts from. */
const MOST_INPUT_LANES = 16;

const laneName = (input, number) => (input.is_scalar ? input.name : `${input.name}[${number}]`);

/** The lanes of the inputs that are drawn, each with its `key` and its row. */
function inputCells({ inputs, lanes }) {
  const routes = lanes.flatMap((lane) => [...lane.expected.from, ...lane.actual.from]);
  const isShort = inputs.flatMap((input) => input.lanes).length <= MOST_INPUT_LANES;
  const cells = [];
  let row = 0;
  inputs.forEach((input, index) => {
    const values = new Map(input.lanes);
    const used = routes.filter(([from]) => from === index).map(([, lane]) => lane);
    const numbers = [...new Set([...used, ...(isShort ? values.keys() : [])])].sort((a, b) => a - b);
    for (const number of numbers) {
      cells.push({ key: `${index},${number}`, label: laneName(input, number), value: values.get(number) ?? '', row: row++ });
    }
    if (numbers.length) row += 0.35;
  });
  return cells;
}

function drawLanes(drawing, room) {
  const { lanes, place, wrong } = drawing;
  const inputs = inputCells(drawing);
  const longest = room < 560 ? 11 : 24;
  const short = (text) =>
    text.length > longest ? `${text.slice(0, longest / 2 - 1)}…${text.slice(-Math.ceil(longest / 2))}` : text;
  const widthOf = (texts) => CHARACTER_WIDTH * Math.max(0, ...texts.map((text) => short(text).length));
  const side = Math.max(58, 14 + widthOf(lanes.flatMap((lane) => [lane.expected.value, lane.actual.value])));
  const middle = Math.max(58, 20 + widthOf(inputs.map((it) => it.label)) + widthOf(inputs.map((it) => it.value)));
  const margin = 8 + widthOf(lanes.map((lane) => String(lane.number)));
  const gap = Math.min(130, Math.max(26, (room - 2 * (margin + side) - middle) / 2));
  const [left, centre, right] = [margin, margin + side + gap, margin + side + middle + 2 * gap];
  const inputRows = inputs.length ? inputs.at(-1).row + 1 : 0;
  const rows = Math.max(inputRows, lanes.length);
  const top = (row, of) => 24 + LANE_PITCH * (row + (rows - of) / 2);
  const inputTops = new Map(inputs.map((cell) => [cell.key, top(cell.row, inputRows)]));

  const box = (x, y, width) => svg('rect', { x, y, width, height: CELL_HEIGHT, rx: 5 });
  const text = (x, y, anchor, content, name = '') =>
    svg('text', { x, y: y + 14, 'text-anchor': anchor, class: name }, short(content));
  const input = ({ key, label, value }) => {
    const y = inputTops.get(key);
    const words = [text(centre + 6, y, 'start', label, 'label'), text(centre + middle - 6, y, 'end', value)];
    return svg('g', {}, svg('title', {}, `${label} = ${value}`), box(centre, y, middle), words);
  };
  const result = (lane, row) => {
    const y = top(row, lanes.length);
    const half = (name, x, from, to) => {
      const { value, formula } = lane[name];
      const route = (source) => {
        const [start, end] = [inputTops.get(String(source)), y].map((it) => it + CELL_HEIGHT / 2);
        const bend = (from + to) / 2;
        const d = `M${from} ${start}C${bend} ${start} ${bend} ${end} ${to} ${end}`;
        return svg('path', { d, class: formula ? 'traced' : 'inferred', 'data-from': source });
      };
      const tip = svg('title', {}, formula ? `${value}, from ${formula}` : value);
      return svg('g', { class: name }, tip, lane[name].from.map(route), box(x, y, side), text(x + side / 2, y, 'middle', value));
    };
    return svg('g', { class: `lane ${lane.state} ${lane.number === wrong ? 'named' : ''}` },
      text(left - 5, y, 'end', String(lane.number), 'label'),
      half('expected', left, centre, left + side),
      half('actual', right, centre + middle, right),
      text(right + side + 5, y, 'start', String(lane.number), 'label'));
  };
  const headings = [[left + side / 2, 'Expected'], [centre + middle / 2, inputs.length ? 'Input' : ''], [right + side / 2, 'Actual']];
  const [width, height] = [right + side + margin, 24 + LANE_PITCH * rows];
  const picture = svg('svg', { width, height, viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `The lanes of ${place}` },
    headings.map(([x, words]) => text(x, 0, 'middle', words, 'heading')), inputs.map(input), lanes.map(result));
  return html('figure', {}, picture, caption(drawing));
}

function caption({ inputs, lanes, place, wrong }) {
  const { expected, actual } = lanes.find((lane) => lane.number === wrong) ?? lanes[0];
  const code = (text) => html('code', {}, text);
  const told = ({ value, formula, from }) => [
    code(value),
    formula
      ? formula !== value && [', from ', code(formula)]
      : from.map(([input, number]) => [', the value of ', code(laneName(inputs[input], number))]),
  ];
  const isInferred = (side) => side.from.length && !side.formula;
  const hasDashes = lanes.some((lane) => isInferred(lane.expected) || isInferred(lane.actual));
  return html('figcaption', {},
    `Lane ${wrong} of ${place} should be `, told(expected), '. It is ', told(actual), '.',
    hasDashes && html('small', {}, 'A dashed route is not traced, but inferred from equal values.'),
    !expected.formula && !hasDashes && html('small', {}, 'Its route from the inputs could not be traced.'));
}

