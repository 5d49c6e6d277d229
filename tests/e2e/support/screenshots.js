// The Node part of scripts/screenshots.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './binary.js';
import { toPalettePng } from './palette-png.js';
import { tour } from './tour.js';

const FOLDER = path.join(ROOT, 'docs/images');
const HEIGHTS = { tools: 500, log: 400, findings: 400, replay: 340 };

/** Has the browser decode a picture. */
async function pixelsOf(png, page) {
  const { width, height, data } = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const rgba = new Uint8Array(context.getImageData(0, 0, image.width, image.height).data);
    return { width: image.width, height: image.height, data: rgba.toBase64() };
  }, png.toString('base64'));
  return { width, height, rgba: Buffer.from(data, 'base64') };
}

mkdirSync(FOLDER, { recursive: true });
await tour('default', async (scene, panel) => {
  if (!HEIGHTS[scene]) return;
  const file = path.join(FOLDER, `${scene}.png`);
  await panel.resize(1280, HEIGHTS[scene]);
  await panel.host.mouse.move(0, 0);
  await panel.frame.evaluate(() => document.activeElement.blur());
  await panel.screenshot(file);
  writeFileSync(file, toPalettePng(await pixelsOf(readFileSync(file), panel.host)));
  console.log(path.relative(ROOT, file));
});
