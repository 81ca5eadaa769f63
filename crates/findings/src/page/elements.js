// Makes elements. A child that is a string becomes a text node, and never markup.

const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Seconds since 1970, as `2026-03-31 09:30:00`. */
const moment = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 19).replace('T', ' ');

/** A line of a report's Markdown, which has code spans and nothing else. */
function inline(text) {
  const parts = text.split(/(?<!`)(`+)(?!`)(.*?)(?<!`)\1(?!`)/);
  return parts.map((part, at) => (at % 3 === 0 ? part : at % 3 === 2 && html('code', { class: part.length < 24 ? 'whole' : '' }, part.trim())));
}

async function copy(text, button) {
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = 'Copied';
  } catch {
    // A page that is served without TLS has no `clipboard`.
    const put = (event) => {
      event.clipboardData.setData('text/plain', text);
      event.preventDefault();
    };
    document.addEventListener('copy', put);
    button.textContent = document.execCommand('copy') ? 'Copied' : 'Cannot copy';
    document.removeEventListener('copy', put);
  }
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

