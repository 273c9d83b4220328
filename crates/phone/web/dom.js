// Building the page. Strings always become text, except in `fromServer`.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string | null | false)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`The page has no ${id}.`);
}

/** @param {string} label @param {string} className @param {() => unknown} act */
export function button(label, className, act) {
  return make("button", { type: "button", className, onclick: () => attempt(act) }, label);
}

/** Markdown that the server has rendered, with all of the agent's own markup turned into text. @param {string} html */
export function fromServer(html) {
  return make("div", { innerHTML: html });
}

let toastTimer = 0;

/** Shown, and read by a screen reader. @param {string} words */
export function tell(words) {
  const toast = find("toast", HTMLElement);
  toast.textContent = words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), 8000);
}

/** For a screen reader alone. @param {string} words */
export function announce(words) {
  const line = make("p", {}, words);
  find("news", HTMLElement).append(line);
  setTimeout(() => line.remove(), 10_000);
}

/** Tells the user if it fails. @param {() => unknown} act */
export async function attempt(act) {
  try {
    await act();
  } catch (error) {
    tell(error instanceof Error ? error.message : String(error));
  }
}

/** Changes a live region only if it has news. @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Gives `shown` the children of `fresh`. Nodes stay where they can, and a screen reader's place with them. @param {Node} shown @param {Node} fresh */
export function patch(shown, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, index) => {
    const old = shown.childNodes[index];
    if (!old) shown.appendChild(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) patch(old, node);
    else old.replaceWith(node);
  });
  [...shown.childNodes].slice(wanted.length).forEach((node) => node.remove());
}
