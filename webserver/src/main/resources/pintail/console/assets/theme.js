// A blocking script, so that the page is never painted in the other theme first.
(() => {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const root = document.documentElement;

  function apply() {
    root.dataset.theme = localStorage.getItem('theme') ?? (system.matches ? 'dark' : 'light');
    const button = document.getElementById('theme');
    if (button) button.textContent = root.dataset.theme === 'dark' ? 'Light theme' : 'Dark theme';
    document.dispatchEvent(new Event('theme'));
  }

  document.addEventListener('click', event => {
    if (event.target.id !== 'theme') return;
    const wantsDark = root.dataset.theme !== 'dark';
    if (wantsDark === system.matches) localStorage.removeItem('theme');
    else localStorage.setItem('theme', wantsDark ? 'dark' : 'light');
    apply();
  });
  system.addEventListener('change', apply);
  document.addEventListener('DOMContentLoaded', apply);
  apply();
})();
