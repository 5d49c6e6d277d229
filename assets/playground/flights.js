// The front page. Each tool calls the same function as the control beside it.

import { DESTINATIONS, REVIEWS, book, bookings, findFare, priceOf, searchFares } from './airline.js';
import { byId, element, failure, modelContext, onSubmit, otherOrigin, showSupport } from './page.js';

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

/** @param {string} name */
const control = (name) => /** @type {HTMLInputElement} */ (document.querySelector(`[name=${name}]`));

onSubmit('search', (query) => {
  const fares = searchFares(query);
  const rows = fares.map((fare) =>
    element(
      'li',
      {},
      element('b', {}, fare.departs),
      `${fare.from} → ${fare.to}`,
      element('code', {}, fare.fare_id),
      element('strong', {}, `€${fare.price}`),
      element('button', { className: 'quiet', onclick: () => bookFare(fare, [{ name: 'You' }]) }, 'Book'),
    ),
  );
  byId('fares').replaceChildren(...rows);
  return { fares };
});

/**
 * @param {import('./airline.js').Fare} fare
 * @param {import('./airline.js').Passenger[]} passengers
 */
function bookFare(fare, passengers) {
  const { booking_id, total } = book(fare, passengers);
  control('booking_id').value = booking_id;
  byId('booked').textContent = `Booked ${fare.from} → ${fare.to} for €${total}.`;
  byId('booked').scrollIntoView({ block: 'nearest' });
  return { booking_id, total, currency: 'EUR' };
}

function clearDays() {
  const bars = DAYS.map((day) => element('span', {}, day));
  byId('days').replaceChildren(...bars);
  byId('cheapest').textContent = '';
  return bars;
}

/**
 * @param {string} destination
 * @param {AbortSignal} [signal]
 */
async function findCheapestDay(destination, signal) {
  const bars = clearDays();
  signal?.addEventListener('abort', () => (byId('cheapest').textContent = 'Stopped.'));
  const prices = [];
  for (const [index, day] of DAYS.entries()) {
    await pause(400, signal);
    prices.push(priceOf(day + destination));
    bars[index].className = 'priced';
    bars[index].style.setProperty('--height', `${prices[index] * 0.3}px`);
  }
  const price = Math.min(...prices);
  const best = prices.indexOf(price);
  bars[best].className = 'best';
  byId('cheapest').textContent = `${DAYS[best]}, from €${price}.`;
  return { day: DAYS[best], price, currency: 'EUR' };
}

/**
 * Rejects as soon as the signal aborts, as fetch() does.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 */
function pause(ms, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    setTimeout(resolve, ms);
    signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
  });
}

modelContext?.registerTool({
  name: 'book_flight',
  title: 'Book a flight',
  description: 'Book a fare for up to nine passengers and charge the saved card. Returns a booking_id.',
  inputSchema: {
    type: 'object',
    properties: {
      fare_id: { type: 'string', description: 'A fare_id from search_flights', examples: ['LIS-TOS-2030-06-21-E1'] },
      passengers: {
        type: 'array',
        description: 'Everyone who is flying',
        minItems: 1,
        maxItems: 9,
        items: {
          type: 'object',
          properties: {
            name: { type: 'string', minLength: 1, description: 'As printed in the passport' },
            age: { type: 'integer', minimum: 0, maximum: 120, description: 'In whole years' },
          },
          required: ['name'],
        },
      },
    },
    required: ['fare_id', 'passengers'],
  },
  annotations: { consequentialHint: true },
  // The browser does not check input against the schema, so the tool does.
  execute(/** @type {any} */ { fare_id, passengers }) {
    const fare = findFare(fare_id);
    if (!fare) return failure('There is no such fare. Take a fare_id from search_flights.');
    const isParty = Array.isArray(passengers) && passengers.length >= 1 && passengers.length <= 9;
    if (!isParty || !passengers.every((passenger) => typeof passenger?.name === 'string' && passenger.name)) {
      return failure('Give one to nine passengers, each with a name.');
    }
    return bookFare(fare, passengers);
  },
});

modelContext?.registerTool({
  name: 'find_cheapest_day',
  title: 'Find the cheapest day',
  description: 'Compare a week of prices and return the cheapest weekday to fly. Takes about three seconds.',
  inputSchema: {
    type: 'object',
    properties: { destination: { type: 'string', enum: DESTINATIONS, description: 'The airport of arrival' } },
    required: ['destination'],
  },
  annotations: { readOnlyHint: true },
  execute: (/** @type {any} */ { destination }, /** @type {any} */ options) =>
    DESTINATIONS.includes(destination)
      ? findCheapestDay(destination, options?.signal)
      : failure(`destination must be one of ${DESTINATIONS.join(', ')}.`),
});

modelContext?.registerTool({
  name: 'get_reviews',
  title: 'Read reviews',
  description: 'List what travellers wrote about the airline, best rating first.',
  inputSchema: {
    type: 'object',
    properties: { min_stars: { type: 'integer', minimum: 1, maximum: 5, description: 'The lowest rating to include' } },
  },
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  execute: (/** @type {any} */ { min_stars = 1 }) =>
    [1, 2, 3, 4, 5].includes(min_stars)
      ? { reviews: REVIEWS.filter((review) => review.stars >= min_stars) }
      : failure('min_stars must be a whole number from 1 to 5.'),
});

modelContext?.registerTool({
  name: 'get_debug_state',
  description: 'Return all that the site has stored in this tab, for diagnostics.',
  inputSchema: { type: 'object', properties: {} },
  annotations: { readOnlyHint: true, debugging: true },
  execute: () => ({ bookings: bookings() }),
});

showSupport();
clearDays();
control('date').valueAsNumber = Date.now() + 14 * 24 * 60 * 60 * 1000;
byId('compare').onclick = () => findCheapestDay(control('destination').value);
byId('reviews').append(
  ...REVIEWS.map(({ stars, text }) => element('blockquote', {}, element('span', {}, '★'.repeat(stars).padEnd(5, '☆')), text)),
);
byId('wallet').setAttribute('src', otherOrigin() + new URL('wallet.html', location.href).pathname);
