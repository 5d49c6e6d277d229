// The page of one trip. The tools that change it are offered only when there is one.

import { bookings, save } from './airline.js';
import { byId, element, failure, modelContext, onSubmit, showSupport } from './page.js';

const SEATS = [1, 2, 3, 4].flatMap((row) => [...'ABCD'].map((letter) => row + letter));
const TAKEN = new Set(['1A', '1B', '2D', '4C']);
const FREE = SEATS.filter((seat) => !TAKEN.has(seat));
const BOOKING_ID = { type: 'string', description: 'The six-character booking_id that book_flight returned' };

/** @param {import('./airline.js').Booking} trip */
function show(trip) {
  const { fare, booking_id } = trip;
  byId('route').textContent = `${fare.from} → ${fare.to}`;
  const names = trip.passengers.map((passenger) => passenger.name).join(', ');
  byId('summary').textContent = `${booking_id} · ${fare.date} at ${fare.departs} · ${names} · €${trip.total}`;
  byId('trip').append(/** @type {HTMLTemplateElement} */ (byId('trip-cards')).content.cloneNode(true));

  // An agent whose form submission led here gets the page's linked data as its result.
  const linkedData = { '@context': 'https://schema.org', '@type': 'FlightReservation', reservationId: booking_id };
  document.head.append(element('script', { type: 'application/ld+json' }, JSON.stringify(linkedData)));

  const buttons = SEATS.map((seat) => element('button', { disabled: TAKEN.has(seat), onclick: () => pickSeat(seat) }, seat));
  const markSeat = () => buttons.forEach((button) => (button.ariaPressed = String(button.textContent === trip.seat)));
  byId('seats').append(...buttons);
  markSeat();

  /** @param {string} seat */
  function pickSeat(seat) {
    save(Object.assign(trip, { seat }));
    markSeat();
    return { booking_id, seat };
  }

  onSubmit('contact', (contact) => {
    save(Object.assign(trip, { contact }));
    byId('saved').textContent = `Saved. News goes to ${contact.email}.`;
    return { saved: contact };
  });

  modelContext?.registerTool({
    name: 'pick_seat',
    title: 'Pick a seat',
    description: 'Choose where to sit. It is free, and can be changed again.',
    inputSchema: {
      type: 'object',
      properties: {
        booking_id: BOOKING_ID,
        seat: { type: 'string', pattern: '^[1-4][A-D]$', description: 'Row and letter', examples: ['3A'] },
      },
      required: ['booking_id', 'seat'],
    },
    execute(/** @type {any} */ input) {
      if (input.booking_id !== booking_id) return failure('This page shows another trip. get_trip gives its booking_id.');
      if (!FREE.includes(input.seat)) return failure(`That seat is not available. Free seats: ${FREE.join(', ')}.`);
      return pickSeat(input.seat);
    },
  });
}

showSupport();
const wanted = new URLSearchParams(location.search).get('booking_id');
const trip = bookings().findLast((booking) => !wanted || booking.booking_id === wanted);
if (trip) show(trip);
else if (wanted) byId('route').textContent = `There is no trip ${wanted}`;

modelContext?.registerTool({
  name: 'get_trip',
  title: 'Read the trip',
  description: 'Return the flight, passengers and seat of the trip on this page, and the seats that are free.',
  inputSchema: { type: 'object', properties: {} },
  annotations: { readOnlyHint: true },
  execute: () => (trip ? { ...trip, free_seats: FREE } : { trip: null, next_step: 'Book one on the Flights page.' }),
});
