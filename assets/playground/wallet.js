// A frame from another origin, with a tool of its own.

import { byId, modelContext, otherOrigin } from './page.js';

const BALANCE = 240;

byId('balance').textContent = `€${BALANCE}.00`;
byId('origin').textContent = location.origin;

modelContext?.registerTool(
  {
    name: 'get_balance',
    title: 'Wallet balance',
    description: 'Return how much credit is left in the travel wallet.',
    inputSchema: { type: 'object', properties: {} },
    annotations: { readOnlyHint: true },
    execute: () => ({ balance: BALANCE, currency: 'EUR' }),
  },
  // Lets the page around this frame list and call the tool.
  { exposedTo: [otherOrigin()] },
);
