// Reads every form of the document, shadow roots included, as src/tool/markup.rs describes them.
// It reads markup only: what a user typed stays in the page.

const MAX_FORMS = 1000;
const MAX_CONTROLS = 2000;
const MAX_OPTIONS = 10_000;
const BUTTON_TYPES = new Set(['submit', 'image', 'button', 'reset']);
/** The elements that `attachShadow` accepts. */
const SHADOW_HOST = /-|^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

/** @type {WeakMap<Element, number>} */
const elementIds = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} those of the last reading */
const elements = new Map();
let lastElementId = 0;
/** @type {MutationObserver | undefined} */
let formObserver;
/** The last report, as text. */
let reportedForms = '';
/** @type {string[]} */
let declaredNames = [];
let listingsAskedAgain = 0;

/**
 * A control named `action` or `elements` hides the form's own property of that name.
 * @param {HTMLFormElement} form
 * @param {string} key
 */
function formMember(form, key) {
  const member = Reflect.get(HTMLFormElement.prototype, key, form);
  return typeof member === 'function' ? member.bind(form) : member;
}

/**
 * @param {Element | null | undefined} element
 * @param {string} name
 * @returns {string | undefined}
 */
function attribute(element, name) {
  const value = element && apply(Element.prototype.getAttribute, element, [name]);
  return typeof value === 'string' ? shortText(value) : undefined;
}

/** @param {number} id */
function elementById(id) {
  return elements.get(id)?.deref();
}

/** @param {Element} element */
function idOf(element) {
  const id = elementIds.get(element) ?? ++lastElementId;
  elementIds.set(element, id);
  elements.set(id, new WeakRef(element));
  return id;
}

/**
 * The shadow roots under `root`, open or closed, at any depth.
 * @param {ParentNode} root
 * @returns {ShadowRoot[]}
 */
function shadowRootsIn(root) {
  const found = [];
  const pending = [root instanceof HTMLFormElement ? formMember(root, 'querySelectorAll')('*') : root.querySelectorAll('*')];
  for (const descendants of pending) {
    for (const element of descendants) {
      const shadow = element instanceof HTMLElement && SHADOW_HOST.test(element.localName) && chrome.dom.openOrClosedShadowRoot(element);
      if (!shadow) continue;
      found.push(shadow);
      pending.push(shadow.querySelectorAll('*'));
    }
  }
  return found;
}

/** Also starts listening in each shadow root, since form events and mutations do not leave one. */
function findForms() {
  const roots = shadowRootsIn(document);
  for (const root of roots) {
    listenForFormEvents(root);
    observe(root);
  }
  // The selector also matches an SVG element of that name.
  return [document, ...roots].flatMap((root) => [...root.querySelectorAll('form')]).filter((form) => form instanceof HTMLFormElement);
}

function observeForms() {
  [reportedForms, reportedFrames] = ['', '[]'];
  formObserver ??= new MutationObserver((records) => {
    if (!records.some(mayChangeForms)) return;
    nativeTools.changed();
    checkActiveFormsSoon('redefined');
  });
  observe(document);
}

/** @param {Node} root */
function observe(root) {
  const attributeFilter = ['toolname', 'tooldescription', 'tooltitle', 'toolautosubmit', 'toolparamdescription', 'toolparamtitle'];
  attributeFilter.push('name', 'type', 'method', 'required', 'disabled', 'readonly', 'autocomplete', 'aria-description', 'for');
  attributeFilter.push('formmethod', 'form', 'id', 'allow');
  formObserver?.observe(root, { childList: true, subtree: true, attributeFilter });
}

/**
 * Spares a page that redraws all the time from being read again and again.
 * @param {MutationRecord} record
 */
function mayChangeForms({ type, target, addedNodes, removedNodes }) {
  const FORM_PARTS = 'form, input, select, textarea, label, iframe, :not(:defined)';
  const hasParts = (/** @type {Node} */ node) =>
    node instanceof HTMLFormElement ||
    (node instanceof HTMLElement && (node.matches(FORM_PARTS) || node.querySelector(FORM_PARTS) || shadowHosts(node)));
  const shadowHosts = (/** @type {HTMLElement} */ node) => chrome.dom.openOrClosedShadowRoot(node) || shadowRootsIn(node).length > 0;
  if (type === 'attributes' || (target instanceof Element && apply(Element.prototype.closest, target, ['form, label']))) return true;
  return [...addedNodes, ...removedNodes].some(hasParts);
}

function stopObservingForms() {
  formObserver?.disconnect();
  formObserver = undefined;
  reportedForms = '';
  elements.clear();
}

/** @param {string} name */
function hasFormNamed(name) {
  return reportedForms.includes(`"toolName":${stringify(name)}`);
}

function reportForms() {
  const found = findForms();
  const isTool = (/** @type {Element} */ form) => attribute(form, 'toolname') !== undefined;
  elements.clear();
  const forms = found.filter((form, index) => index < MAX_FORMS || isTool(form)).flatMap((form) => quietly(() => describeForm(form)) ?? []);
  const text = stringify(forms);
  if (text !== reportedForms) {
    emit({ forms });
    declaredNames = forms.flatMap(({ toolName, toolDescription }) => (toolName && toolDescription !== undefined ? toolName : []));
    listingsAskedAgain = 0;
  }
  reportedForms = text;
  reportFrames();
}

/** A listing can miss a form that the browser is still taking in, and its `toolchange` is not to be relied on. */
function askAgainForMissingForms() {
  if (listingsAskedAgain === MAX_RETRIES || declaredNames.every((name) => nativeTools.has(name))) return;
  later(() => nativeTools.changed(), 100 << listingsAskedAgain++);
}

/**
 * @param {HTMLFormElement} form
 * @returns {HTMLInputElement[]} its inputs, selects, text areas and custom controls
 */
function controlsOf(form) {
  return [...formMember(form, 'elements')].filter(isControl);
}

/** @param {Element} element */
function isControl(element) {
  return !element.matches('button, fieldset, object, output') && !BUTTON_TYPES.has(/** @type {HTMLInputElement} */ (element).type);
}

/**
 * @param {HTMLFormElement} form
 * @returns {HTMLButtonElement | undefined}
 */
function submitButtonOf(form) {
  // `elements` leaves out image buttons.
  const candidates = [...formMember(form, 'elements'), ...formMember(form, 'querySelectorAll')('input[type=image]')];
  return candidates.find((element) => element.type === 'submit' || element.type === 'image');
}

/** @param {Element} element */
function selectorOf(element) {
  const tag = element instanceof HTMLFormElement ? 'form' : element.localName;
  const id = attribute(element, 'id');
  const key = ['toolname', 'name', 'type', 'action', 'src'].find((name) => attribute(element, name));
  return id ? `${tag}#${CSS.escape(id)}` : tag + (key ? `[${key}=${stringify(attribute(element, key))}]` : '');
}

/** @param {HTMLFormElement} form */
function describeForm(form) {
  const button = submitButtonOf(form);
  const shadowed = shadowRootsIn(form).flatMap((root) => [...root.querySelectorAll('input, select, textarea')].filter(isControl));
  const controls = [...controlsOf(form).map((control) => describeControl(control, false)), ...shadowed.map((control) => describeControl(control, true))];
  return {
    element: idOf(form),
    selector: selectorOf(form),
    toolName: attribute(form, 'toolname'),
    toolDescription: attribute(form, 'tooldescription'),
    toolTitle: attribute(form, 'tooltitle'),
    autosubmit: attribute(form, 'toolautosubmit') !== undefined,
    method: button?.formMethod || formMember(form, 'method'),
    action: attribute(form, 'action') ?? '',
    hasSubmitButton: button !== undefined,
    submitLabel: shortText(button?.textContent?.trim() || button?.value),
    inShadowRoot: formMember(form, 'getRootNode')() !== document,
    controls: controls.slice(0, MAX_CONTROLS),
  };
}

/**
 * A label's text, without that of a select or text area inside it.
 * @param {Node} node
 * @returns {string}
 */
function labelText(node) {
  if (node instanceof Text) return node.data;
  return node instanceof Element && !node.matches('select, textarea, script, style') ? [...node.childNodes].map(labelText).join('') : '';
}

/**
 * @param {any} control
 * @param {boolean} inShadowRoot
 */
function describeControl(control, inShadowRoot) {
  const checkable = control.type === 'radio' || control.type === 'checkbox';
  const options = control instanceof HTMLSelectElement ? [...control.options] : checkable ? [control] : [];
  const labels = [...(control.labels ?? [])].map((label) => labelText(label).trim());
  return {
    element: idOf(control),
    selector: selectorOf(control),
    name: attribute(control, 'name') ?? '',
    kind: control.type ?? 'custom',
    required: attribute(control, 'required') !== undefined,
    disabled: control.matches(':disabled'),
    readOnly: attribute(control, 'readonly') !== undefined,
    autocomplete: attribute(control, 'autocomplete') ?? '',
    description: attribute(control, 'toolparamdescription'),
    paramTitle: attribute(control, 'toolparamtitle'),
    fieldsetDescription: attribute(control.closest('fieldset'), 'toolparamdescription'),
    label: shortText(labels.filter(Boolean).join('; ')),
    ariaDescription: attribute(control, 'aria-description') ?? '',
    ignoredLabel: attribute(control, 'aria-label') || attribute(control, 'title') || attribute(control, 'placeholder') || '',
    options: options.slice(0, MAX_OPTIONS).map((option) => shortText(option.value)),
    inShadowRoot,
  };
}
