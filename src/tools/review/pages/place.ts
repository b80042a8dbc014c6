// The reader's position. It is stored in the URL, so that a reload or a link keeps it.

export interface Place {
  entry: number;
  pair: number;
  view: number;
  /** The frame of each timeline, with commas between. */
  frames: string;
  filter: string;
  theme: string;
}

export function readPlace(): Place {
  const fields = new URLSearchParams(location.hash.slice(1));
  const index = (name: keyof Place): number => Math.max(Math.trunc(Number(fields.get(name))) || 0, 0);
  return {
    entry: index('entry'),
    pair: index('pair'),
    view: index('view'),
    frames: fields.get('frames') ?? '',
    filter: fields.get('filter') ?? '',
    theme: fields.get('theme') ?? 'own',
  };
}

export function savePlace(place: Place): void {
  const fields = Object.entries(place).map(([name, value]) => [name, String(value)]);
  history.replaceState(null, '', `#${new URLSearchParams(fields).toString()}`);
}
