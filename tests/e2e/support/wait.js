import { setTimeout as pause } from 'node:timers/promises';

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 40_000);

/** Repeats `check` until it neither throws nor gives false, null or undefined. At the deadline, its last failure is thrown. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await pause(20)) {
    try {
      const value = await check();
      if (value !== false && value !== null && value !== undefined) return value;
      throw new Error(`Still not so: ${check}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until a function full of assertions passes. */
export const settles = (assertions) => eventually(async () => (await assertions(), true));
