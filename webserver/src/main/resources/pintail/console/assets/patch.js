// Makes part of the page equal to a newer copy while leaving alone what has not changed, so that the reader keeps their
// scroll position, selection, focus and typing. Elements with an id are known by it, and the others by their place.

export function patchChildren(old, fresh) {
  const wanted = new Set([...fresh.children].map(child => child.id));
  const known = new Map();
  for (const child of [...old.children].filter(child => child.id)) {
    if (wanted.has(child.id)) known.set(child.id, child);
    else child.remove();
  }
  let next = old.firstChild;
  const dropNext = () => {
    const dropped = next;
    next = next.nextSibling;
    dropped.remove();
  };
  for (const node of [...fresh.childNodes]) {
    const match = node.id ? known.get(node.id) : !next?.id && next?.nodeName === node.nodeName && next;
    if (!match) {
      old.insertBefore(node, next);
      continue;
    }
    // Moving a node loses the focus and the selection in it, so then those before it make way instead.
    const stays = match.contains(document.activeElement) || match.contains(getSelection().anchorNode);
    while (next && next !== match && (!next.id || stays)) dropNext();
    if (next === match) next = next.nextSibling;
    else old.insertBefore(match, next);
    patch(match, node);
  }
  while (next) dropNext();
}

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!old.matches('[data-keep], dialog[open], form[aria-busy], form:has(.refusal)') && !old.isEqualNode(fresh)) {
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    patchChildren(old, fresh);
  }
}
