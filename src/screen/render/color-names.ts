import { X11_COLORS } from './x11-colors.js';

/** An X11 colour such as `Dark Slate Gray`, as `#rrggbb`. Letter case and spaces do not count. */
export function colorNamed(name: string): string | undefined {
  if (!/^[a-z\d ]{1,40}$/i.test(name)) return undefined;
  const entry = new RegExp(String.raw`\s${name.replaceAll(' ', '')}:(\w+)`, 'i').exec(X11_COLORS);
  return entry ? `#${entry[1]}` : undefined;
}
