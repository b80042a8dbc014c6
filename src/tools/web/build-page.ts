import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../../support/package.js';

/** One of our pages as a single file, which may load nothing and run only its own script. */
export function buildPage(name: 'review' | 'dashboard', data: unknown): string {
  const read = (kind: string): string => readFileSync(packageFile('dist', 'pages', `${name}.${kind}`), 'utf8');
  const script = read('js').replace(/<(?=\/script|!--)/gi, '\\x3c');
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'${name === 'dashboard' ? "; connect-src 'self'" : ''}`;
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}" /><style>${readFileSync(packageFile('dist', 'pages', 'base.css'), 'utf8')}${read('css')}</style>`;
  const tail = `<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script><script>${script}</script>`;
  return read('html').replace(/<\/(?:head|body)>/g, (tag) => (tag === '</head>' ? head : tail) + tag);
}
