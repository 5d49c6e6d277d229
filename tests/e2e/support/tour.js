import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { calls, says, startModel } from '../agent/model.js';
import { ROOT } from './binary.js';
import { launch } from './browser.js';
import { outsideAgent } from './outside-agent.js';
import { startSite } from './site.js';

const PLAYGROUND = 'http://localhost:7446';
const BOOKING = { fare_id: 'LIS-TOS-2030-06-21-E1', passengers: [{ name: 'Ada Lovelace', age: 36 }] };

/** Goes through every view on the playground, and awaits `visit(scene, panel)` at each thing to see. */
export async function tour(theme, visit) {
  const [site, model] = await Promise.all([startSite(), startModel()]);
  const folder = path.join(ROOT, 'assets/playground');
  for (const name of readdirSync(folder)) site.file(name === 'index.html' ? '/' : `/${name}`, readFileSync(path.join(folder, name), 'utf8'));
  // The browser sees the address that users do, whether or not that port is free here.
  const [served, scripted] = [site.otherOrigin, model.endpoint].map((url) => new URL(url).host);
  const rules = `MAP *:7446 ${served}, MAP ${scripted} ${scripted}, MAP * ~NOTFOUND`;
  const chrome = await launch({ theme, args: [`--host-resolver-rules=${rules}`, '--disable-lcd-text'] });
  try {
    const { page, panel, close } = await chrome.inspect(`${PLAYGROUND}/`);
    const see = async (scene) => {
      await visit(scene, panel);
      await panel.resize(1280, 600);
    };
    await panel.resize(1280, 600);
    for (const part of [emptyViews, toolsAndLog, replay, agent, findings, mishaps, importedTrace]) await part({ page, panel, site, model, see });
    await close();
  } finally {
    await chrome.close();
    site.close();
    model.close();
  }
}

async function emptyViews({ panel, see }) {
  await panel.shows('tool', 'get_balance');
  await see('tools-unchosen');
  await panel.view('replay');
  await see('replay-empty');
  await panel.view('agent');
  await see('agent-empty');
}

async function toolsAndLog({ page, panel, see }) {
  const outsider = await outsideAgent(page);
  await outsider.call('search_flights', { origin: 'LIS', destination: 'TOS', date: '2030-06-21' });
  await outsider.call('get_reviews', { min_stars: 9 });
  await panel.run('book_flight', BOOKING);
  await panel.click('tab-form');
  await see('tools-consent');
  await panel.click('confirm');
  await panel.shows('result', 'booking_id');
  await see('tools');
  await panel.click('copy-menu');
  await see('tools-menu');
  await panel.click('copy-menu');

  await panel.run('find_cheapest_day', { destination: 'Oslo' });
  await panel.shows('json-messages', 'destination');
  await see('tools-json');
  await panel.run('find_cheapest_day', { destination: 'KEF' });
  await panel.click('cancel');
  await panel.finished(5);
  await panel.openCall('search_flights');
  await see('log');
}

async function replay({ panel, site, see }) {
  const airline = readFileSync(path.join(ROOT, 'assets/playground/airline.js'), 'utf8');
  site.file('/airline.js', airline.replace('total: fare.price', 'total: 5 + fare.price'));
  await panel.view('replay');
  await panel.click('plan-log');
  await see('replay-plan');
  await panel.click('replay-run');
  await panel.element('confirm');
  await see('replay-consent');
  await panel.click('confirm');
  await panel.shows('replay-status', 'Finished');
  await panel.click('[data-testid="step"][data-name="book_flight"]');
  await panel.element('difference');
  await see('replay');
}

async function agent({ panel, model, see }) {
  await panel.view('agent');
  if ((await panel.all('agent-settings')).length === 0) await panel.click('agent-choose');
  await (await panel.element('agent-provider')).select('custom');
  await panel.fill('agent-endpoint', model.endpoint);
  await panel.fill('agent-model', 'scripted');
  await see('agent-settings');
  model.script.push(calls(['get_reviews', { min_stars: 4 }]), calls(['book_flight', BOOKING]), says('Nothing was booked.'));
  await panel.fill('agent-prompt', 'If the reviews are good, book the first flight to Tromsø.');
  await panel.click('agent-send');
  await panel.shows('agent-consent', 'book_flight');
  await see('agent-consent');
  await panel.click('decline');
  await panel.shows('agent-text', 'Nothing was booked.');
}

async function findings({ page, panel, see }) {
  await panel.view('log');
  await panel.click('clear');
  await page.goto(`${PLAYGROUND}/mistakes.html`);
  await panel.view('findings');
  await panel.click('[data-testid="finding"][data-rule="schema-invalid"]');
  await see('findings');
  await panel.click('[role="tab"]', 'Probes');
  await see('findings-probes');
  await panel.click('[role="tab"]', 'Scripts');
  await panel.click('scan');
  await panel.element('use');
  await see('findings-scripts');
}

async function mishaps({ page, panel, site, see }) {
  await panel.choose('add_pet');
  await see('tools-findings');
  await panel.click('export');
  await panel.click('keep');
  await see('dialog');
  await panel.press('Escape');
  await panel.fill('tool-filter', 'add bag');
  await panel.click('not-registered');
  await see('tools-refusal');
  await page.goto(site.page('Nothing').replace(site.origin, PLAYGROUND));
  await panel.element('no-tools');
  await see('tools-none');
}

async function importedTrace({ panel, see }) {
  await (await panel.frame.$('[data-testid="import-file"]')).uploadFile(path.join(ROOT, 'tests/fixtures/version-1.trace.json'));
  await panel.element('not-live');
  await panel.view('tools');
  await panel.click('tool');
  await see('imported');
}
