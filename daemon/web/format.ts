type Maybe = number | null | undefined;

const DAY = 86400;

function digits(value: number, significant: number): string {
  return String(Number(value.toPrecision(significant)));
}

export function count(value: Maybe): string {
  if (value == null) return "–";
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 });
}

export function percent(share: Maybe): string {
  return share == null ? "–" : `${digits(100 * share, 3)}%`;
}

export function decimal(value: Maybe): string {
  return value == null ? "–" : value.toFixed(3);
}

/** Null is to flag nothing. Next to 1, the digits that matter come late. */
export function score(value: number | null): string {
  return value === null ? "none" : digits(value, Math.abs(1 - value) < 1e-3 ? 12 : 6);
}

export function compact(value: number): string {
  return Math.abs(value) < 1000
    ? digits(value, 4)
    : value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

/** Times are in UTC, as the windows' edges are. */
export function time(seconds: number): string {
  return new Date(1000 * seconds).toISOString().slice(0, 16).replace("T", " ");
}

export function age(seconds: number): string {
  if (seconds >= 2 * DAY || seconds % DAY === 0) return `${digits(seconds / DAY, 3)} d`;
  return seconds >= 3600 ? `${digits(seconds / 3600, 2)} h` : `${digits(seconds / 60, 2)} min`;
}
