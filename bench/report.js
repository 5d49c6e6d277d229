// Samples as Markdown tables.

export const number = (value) => value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });

function median(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** A sample is a number, or words that say why there is none. */
const failureIn = (samples) => samples.find((sample) => typeof sample === 'string');

function cell(samples) {
  if (!samples) return '';
  if (failureIn(samples)) return failureIn(samples);
  const [least, most] = [Math.min(...samples), Math.max(...samples)].map(number);
  return number(median(samples)) + (least === most ? '' : ` (${least} to ${most})`);
}

function ratio(own, other) {
  const areNumbers = [own, other].every((samples) => samples && !failureIn(samples));
  return areNumbers ? `${(median(own) / median(other)).toFixed(2)}x` : '';
}

/** @param {Map<string, Record<string, (number | string)[]>>} rows samples by row and subject */
export function table(rows) {
  const isCompared = [...rows.values()].some(({ pane, raw }) => pane || raw);
  const head = isCompared ? ['Workload', 'Ours', "Chrome's pane", 'Raw API', 'Ours / pane', 'Ours / raw'] : ['Workload', 'Ours'];
  const body = [...rows].map(([name, { ours, pane, raw }]) =>
    [name, cell(ours), cell(pane), cell(raw), ratio(ours, pane), ratio(ours, raw)].slice(0, head.length),
  );
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
