// Reports what happens to a form while an agent uses it. A form's values are read only then.

/** The browser fills a form in the same task that activates it. */
const FILL_WINDOW_MS = 100;

/** @type {Map<string, HTMLFormElement>} forms that an agent is using, by tool name */
const activeForms = new Map();
/** @type {{form: HTMLFormElement, names: Set<string>, at: number} | undefined} */
let lastFill;
/** @type {{name: string, event: SubmitEvent, form: HTMLFormElement} | undefined} a submit whose listeners may still be running */
let dispatching;
/** @type {string | undefined} why the active forms are to be checked */
let idleCause;
/** @type {WeakMap<HTMLFormElement, number>} when each form last failed its validation */
const failedAt = new WeakMap();

/** @param {EventTarget} root */
function listenForFormEvents(root) {
  listen(root, 'input', onInput);
  listen(root, 'submit', onSubmit);
  listen(root, 'reset', onReset);
  listen(root, 'invalid', onInvalid);
}

/** @param {Event & {target: HTMLInputElement}} event */
function onInput({ target, isTrusted }) {
  const { form } = target;
  if (!isTrusted || !isListening() || !form || attribute(form, 'toolname') === undefined) return;
  if (lastFill?.form !== form || now() - lastFill.at > FILL_WINDOW_MS) lastFill = { form, names: new Set(), at: 0 };
  lastFill.names.add(shortText(target.name));
  lastFill.at = now();
}

/** @param {SubmitEvent & {agentInvoked?: boolean, target: HTMLFormElement}} event */
function onSubmit(event) {
  const form = event.target;
  if (!event.agentInvoked || !isListening() || dispatching?.event === event) return;
  const name = attribute(form, 'toolname') ?? '';
  reportDispatch();
  makeFormsKnown();
  activeForms.set(name, form);
  dispatching = { name, event, form };
  emit({ formSubmitted: { name, form: stateOf(form) } });
  later(reportDispatch);
}

function reportDispatch() {
  if (!dispatching) return;
  const { name, event, form } = dispatching;
  dispatching = undefined;
  const target = attribute(event.submitter, 'formtarget') ?? attribute(form, 'target') ?? attribute(document.querySelector('base[target]'), 'target');
  emit({ formDispatched: { name, prevented: event.defaultPrevented, target: target ?? '' } });
}

function onReset() {
  checkActiveFormsSoon('reset');
}

/** @param {Event & {target: HTMLInputElement}} event */
function onInvalid({ target }) {
  if (target.form) failedAt.set(target.form, now());
  checkActiveFormsSoon('invalid');
}

/**
 * No event says that a form's call has ended; the form only stops being `:tool-form-active`.
 * @param {'reset' | 'invalid' | 'redefined'} why
 */
function checkActiveFormsSoon(why) {
  if (activeForms.size === 0) return;
  if (!idleCause) later(checkActiveForms);
  if (!idleCause || idleCause === 'redefined') idleCause = why;
}

function checkActiveForms() {
  reportDispatch();
  for (const [name, form] of idleCause ? activeForms : []) {
    if (formMember(form, 'isConnected') && highlightOf(form).form) continue;
    activeForms.delete(name);
    emit({ formIdle: { name, why: idleCause, invalid: idleCause === 'invalid' ? invalidFieldsOf(form) : [] } });
  }
  idleCause = undefined;
}

/** For a new watcher, which has missed their `toolactivated`. */
function reportWaitingForms() {
  for (const form of declaredNames.length > 0 ? findForms() : []) {
    const name = attribute(form, 'toolname');
    if (name === undefined || attribute(form, 'toolautosubmit') !== undefined || !highlightOf(form).form) continue;
    activeForms.set(name, form);
    emit({ formWaiting: { name, form: stateOf(form) } });
  }
}

/**
 * Newer browsers do not tell the caller which they are.
 * @param {HTMLFormElement} form
 */
function invalidFieldsOf(form) {
  const invalid = controlsOf(form).filter((control) => control.willValidate && !control.validity.valid);
  return [...new Set(invalid.slice(0, 20).map((control) => shortText(`${control.name}: ${control.validationMessage}`)))];
}

/** A form can be called before a listing has described all of it, and its description says which values are secret. */
function makeFormsKnown() {
  quietly(reportForms);
}

/**
 * @param {string} name
 * @returns {HTMLFormElement | undefined}
 */
function formNamed(name) {
  const isNamed = (/** @type {Element} */ form) => attribute(form, 'toolname') === name && attribute(form, 'tooldescription') !== undefined;
  const named = findForms().filter(isNamed);
  return named.find((form) => highlightOf(form).form) ?? named[0];
}

/**
 * @param {string} name the tool that `toolactivated` names
 * @returns {object | undefined} its state, if it is a form
 */
function activateForm(name) {
  const form = dispatching?.name === name ? dispatching.form : formNamed(name);
  if (!form) return undefined;
  // The last submit may belong to an earlier call, and must be told of before this one begins.
  if (dispatching?.event.eventPhase === Event.NONE) reportDispatch();
  makeFormsKnown();
  activeForms.set(name, form);
  return stateOf(form);
}

/** @param {HTMLFormElement} form */
function highlightOf(form) {
  const matches = (/** @type {Element | undefined} */ element, /** @type {string} */ selector) =>
    quietly(() => apply(Element.prototype.matches, element, [selector])) === true;
  return { form: matches(form, ':tool-form-active'), submit: matches(submitButtonOf(form), ':tool-submit-active') };
}

/**
 * FormData would be shorter, but making one fires the page's `formdata` listeners.
 * @param {HTMLFormElement} form
 */
function stateOf(form) {
  /** @type {Map<string, string[]>} */
  const values = new Map();
  for (const control of controlsOf(form)) {
    // A hidden field is a parameter only when it is described; others hold the page's own tokens.
    const isPrivate = control.type === 'hidden' && !attribute(control, 'toolparamdescription');
    if (!control.name || isPrivate || control.matches(':disabled')) continue;
    const unchecked = (control.type === 'checkbox' || control.type === 'radio') && !control.checked;
    const chosen = control instanceof HTMLSelectElement ? [...control.selectedOptions] : unchecked ? [] : [control];
    values.set(control.name, [...(values.get(control.name) ?? []), ...chosen.map(({ value }) => value)]);
  }
  const filled = lastFill?.form === form && now() - lastFill.at <= FILL_WINDOW_MS ? [...lastFill.names] : [];
  lastFill = undefined;
  const invalid = now() - (failedAt.get(form) ?? 0) <= FILL_WINDOW_MS ? invalidFieldsOf(form) : [];
  failedAt.delete(form);
  return { values: [...values], filled, invalid, highlight: highlightOf(form) };
}

/** @param {string} name */
function submitForm(name) {
  const form = formNamed(name);
  if (form) formMember(form, 'requestSubmit')(submitButtonOf(form));
}

/** @param {string} name */
function resetForm(name) {
  const form = formNamed(name);
  if (form) formMember(form, 'reset')();
}
