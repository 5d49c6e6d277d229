// What is compared. `show` brings a subject up in an open DevTools window and gives the view that holds it;
// `controls` runs in that view, and becomes its global `ui`.

export const raw = { name: 'raw' };

export const pane = {
  name: 'pane',
  async show(_, devtools) {
    await devtools.run(async () => {
      const { ViewManager } = await import('./ui/legacy/legacy.js');
      await ViewManager.ViewManager.instance().showView('resources');
      const { ResourcesPanel } = await import('./panels/application/application.js');
      const entry = () => ResourcesPanel.ResourcesPanel.instance().sidebar.webMcpTreeElement;
      if (!entry()) await watch.painted(entry);
      entry().select();
    });
    return devtools;
  },
  controls() {
    let root;
    const all = (selector) => [...((root ??= watch.find(document, '.webmcp-view'))?.querySelectorAll(selector) ?? [])];
    const counted = (label) =>
      Number(all('.toolbar-text').find((item) => item.textContent.includes(label))?.textContent.replace(/\D/g, '') ?? 0);
    return {
      tools: () => all('.tool-item .tool-name'),
      nameOf: (row) => row.textContent,
      run: () => all('.webmcp-run-tool-button')[0],
      finished: () => counted('Total calls') - counted('In Progress'),
      result() {
        const [output] = all('[id="webmcp.call-outputs"]');
        if (output && !output.checkVisibility()) {
          // Its Output tab draws only from the second visit on, and then stays chosen.
          const tab = (name) => watch.find(all('.call-details-tabbed-pane')[0], `[id="tab-webmcp.call-${name}"]`);
          const next = tab('outputs')?.ariaSelected === 'true' ? tab('inputs') : tab('outputs');
          next?.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }));
        }
        return output;
      },
    };
  },
};

export const ours = {
  name: 'ours',
  hasExtension: true,
  async show(lab, devtools) {
    await devtools.run(async (id) => {
      const { InspectorView } = await import('./ui/legacy/legacy.js');
      const isAdded = () => InspectorView.InspectorView.instance().hasPanel(id);
      if (!isAdded()) await watch.painted(isAdded);
      InspectorFrontendAPI.showPanel(id);
    }, `${lab.extension}WebMCP`);
    return lab.attachTo(`${lab.extension}/extension/pages/panel.html`);
  },
  controls() {
    const all = (handle) => [...document.querySelectorAll(`[data-testid="${handle}"]`)];
    const one = (handle) => document.querySelector(`[data-testid="${handle}"]`);
    return {
      all,
      one,
      tools: () => all('tool'),
      nameOf: (row) => row.dataset.name,
      run: () => one('run'),
      finished: () => Number(one('status')?.dataset.finished ?? 0),
      result: () => one('result'),
      type(handle, value) {
        Object.assign(one(handle), { value }).dispatchEvent(new InputEvent('input', { bubbles: true }));
      },
    };
  },
};
