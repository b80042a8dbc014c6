import { resolveTheme, type Theme } from '../../../screen/render/theme.js';
import { element } from './dom.js';

const CHOICES = { own: "Terminal's colours", dark: 'Dark', light: 'Light' };

/** Lets the reader choose the theme in which screens are drawn. The browser's colour scheme does not affect it. */
export class ThemeSwitch {
  readonly node: HTMLSelectElement = element(
    'select',
    { id: 'theme', ariaLabel: 'Colours of the screens' },
    ...Object.entries(CHOICES).map(([value, text]) => element('option', { value }, text)),
  );

  /** `own` is the terminal's own theme, if known. */
  themeFor(own: Theme | undefined): Theme {
    const { value } = this.node;
    return resolveTheme(value === 'dark' || value === 'light' ? value : own);
  }
}
