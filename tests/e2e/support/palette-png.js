import { crc32, deflateSync } from 'node:zlib';

const channels = (colour) => [colour >> 16, (colour >> 8) & 255, colour & 255];
const distance = (a, b) => a.reduce((sum, value, index) => sum + (value - b[index]) ** 2, 0);

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** A PNG of 256 colours, which is about a third the size of the browser's and looks the same for a user interface. */
export function toPalettePng({ width, height, rgba }) {
  const pixels = Array.from({ length: width * height }, (_, index) => rgba.readUIntBE(4 * index, 3));
  const counts = new Map();
  for (const colour of pixels) counts.set(colour, (counts.get(colour) ?? 0) + 1);
  const colours = [...counts].map(([colour, uses]) => ({ colour, rgb: channels(colour), uses, error: 1e6 }));
  // Each round adds the colour that the palette so far serves worst.
  const palette = [];
  while (palette.length < 256) {
    const { rgb } = colours.reduce((worst, next) => (next.uses * next.error > worst.uses * worst.error ? next : worst));
    for (const each of colours) {
      const error = distance(each.rgb, rgb);
      if (error < each.error) Object.assign(each, { error, index: palette.length });
    }
    palette.push(rgb);
  }
  const indexOf = new Map(colours.map(({ colour, index }) => [colour, index]));
  // Each row starts with its filter type, 0.
  const rows = Buffer.alloc((width + 1) * height);
  pixels.forEach((colour, at) => (rows[at + 1 + Math.floor(at / width)] = indexOf.get(colour)));
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 3, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', header),
    chunk('PLTE', Buffer.from(palette.flat())),
    chunk('IDAT', deflateSync(rows, { level: 9 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
