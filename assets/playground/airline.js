// The airline's made-up data. Prices follow from the query, so a replay finds the same ones.

/**
 * @typedef {{ fare_id: string, from: string, to: string, date: string, departs: string, price: number }} Fare
 * @typedef {{ name: string, age?: number }} Passenger
 * @typedef {{ booking_id: string, fare: Fare, passengers: Passenger[], total: number, seat?: string, contact?: object }} Booking
 */

/** @type {Record<string, string>} */
const CITIES = { LIS: 'Lisbon', BER: 'Berlin', DUB: 'Dublin', TOS: 'Tromsø', KEF: 'Reykjavík', FAE: 'Vágar' };
const DEPARTURES = ['07:15', '12:40', '18:05'];
const FARE_ID = /^(LIS|BER|DUB)-(TOS|KEF|FAE)-(\d{4}-\d\d-\d\d)-([EB])[1-3]$/;

export const DESTINATIONS = ['TOS', 'KEF', 'FAE'];

export const REVIEWS = [
  { stars: 5, text: 'Saw the northern lights from seat 3A.' },
  { stars: 4, text: 'Left on time, and the cinnamon bun was warm.' },
  { stars: 3, text: 'A windy landing in Vágar. Lovely crew.' },
];

/** @param {string} key */
export const priceOf = (key) => 79 + [...key].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 163, 7);

/**
 * @param {Record<string, string>} query
 * @returns {Fare[]}
 */
export function searchFares({ origin, destination, date, cabin }) {
  const business = cabin === 'business';
  return DEPARTURES.map((departs, index) => ({
    fare_id: `${origin}-${destination}-${date}-${business ? 'B' : 'E'}${index + 1}`,
    from: CITIES[origin],
    to: CITIES[destination],
    date,
    departs,
    price: priceOf(departs + origin + destination + date) * (business ? 3 : 1),
  }));
}

/** @param {unknown} id */
export function findFare(id) {
  const [, origin, destination, date, cabin] = FARE_ID.exec(String(id)) ?? [];
  const fares = searchFares({ origin, destination, date, cabin: cabin === 'B' ? 'business' : 'economy' });
  return origin ? fares.find((fare) => fare.fare_id === id) : undefined;
}

/** @returns {Booking[]} */
export const bookings = () => JSON.parse(sessionStorage.getItem('bookings') ?? '[]');

/** @param {Booking} booking */
export function save(booking) {
  const others = bookings().filter((other) => other.booking_id !== booking.booking_id);
  sessionStorage.setItem('bookings', JSON.stringify([...others, booking]));
  return booking;
}

/**
 * @param {Fare} fare
 * @param {Passenger[]} passengers
 */
export function book(fare, passengers) {
  const [letters, digits] = ['ABCDEFGHJKLMNPQRSTUVWXYZ', '23456789'];
  const pick = (/** @type {string} */ from) => from[Math.floor(Math.random() * from.length)];
  const id = [letters, digits, letters, digits, letters, letters].map(pick).join('');
  return save({ booking_id: id, fare, passengers, total: fare.price * passengers.length });
}
