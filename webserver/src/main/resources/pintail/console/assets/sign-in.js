// Trades the code of a link from `ducc web` for a session.
import { keepKey, send } from './api.js';
import { clear, refuse } from './feedback.js';

const form = document.querySelector('#sign-in form');
const atOwnAddress = location.pathname === '/sign-in';

async function signIn(link) {
  clear(form);
  try {
    keepKey((await send('POST', '/api/v1/sessions', { code: link.trim().split('#').pop() })).key);
    // This form also stands in for any page that is asked for while signed out.
    if (atOwnAddress) location.replace('/');
    else location.reload();
  } catch (problem) {
    refuse(form, problem);
  }
}

function useAddress() {
  const code = location.hash;
  if (!atOwnAddress || !code) return;
  history.replaceState(null, '', location.pathname);
  signIn(code);
}

if (form) {
  form.addEventListener('submit', event => {
    event.preventDefault();
    signIn(form.elements.code.value);
  });
  addEventListener('hashchange', useAddress);
  useAddress();
}
