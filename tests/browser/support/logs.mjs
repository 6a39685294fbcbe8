// Small logs made to order.

/** An ESMF summary. Each row is its depth, name and mean; its slowest rank takes a quarter longer. */
export function esmf(rows, ranks = 4) {
  const line = (name, ...cells) => `${name.padEnd(90)} ${cells.map((cell) => String(cell).padEnd(11)).join(" ")}\n`;
  const head = line("Region", "PETs", "PEs", "Count", "Mean (s)", "Min (s)", "Min PET", "Max (s)", "Max PET");
  const row = ([depth, name, mean]) =>
    line(
      "  ".repeat(depth + 1) + name,
      ranks,
      ranks,
      10,
      mean.toFixed(4),
      (mean / 2).toFixed(4),
      0,
      (mean * 1.25).toFixed(4),
      1,
    );
  return head + rows.map(row).join("");
}

/** A coupled model that takes `atmosphere + ocean` seconds. */
export function model({ atmosphere = 60, ocean = 40, ranks = 4 } = {}) {
  const rows = [
    [0, "model", atmosphere + ocean],
    [1, "ocean", ocean],
    [2, "halo", ocean / 8],
    [1, "atmosphere", atmosphere],
    [2, "halo", atmosphere / 4],
    [2, "radiation", atmosphere / 2],
  ];
  return esmf(rows, ranks);
}

/** Enough of a model's chatter to take a while, repeated to this many bytes. */
export const chatter = (bytes) => Buffer.alloc(bytes, "MOM Day 1.000: En 1.5E-01, MaxCFL 0.12345, Salt 34.7\n");
