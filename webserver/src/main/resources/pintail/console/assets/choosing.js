// The rows of a list that the user has ticked.

const boxes = () => [...document.querySelectorAll('input[name=chosen]')];

const chosen = () => boxes().filter(box => box.checked).map(box => box.value);

function show() {
  const button = document.getElementById('cancel-chosen');
  if (!button) return;
  const count = chosen().length;
  button.hidden = count === 0;
  button.querySelector('span').textContent = count;
  const all = document.getElementById('choose-all');
  if (all) Object.assign(all, { checked: count > 0 && count === boxes().length, indeterminate: count > 0 && count < boxes().length });
}

document.addEventListener('change', ({ target }) => {
  if (target.id === 'choose-all') boxes().forEach(box => (box.checked = target.checked));
  show();
});
document.addEventListener('patched', show);

// The dialog keeps the choice that it opened with, however the list changes behind it.
document.getElementById('cancel-chosen')?.addEventListener('click', () => {
  document.querySelector('#cancel form').dataset.each = chosen().join();
  document.getElementById('cancel-title').textContent = `Cancel work ${chosen().join(', ')}?`;
});
