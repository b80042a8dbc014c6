import { chromium, firefox, type Browser, type Locator, type Page } from 'playwright-core';
import { expect, type TestContext } from 'vitest';
import { locate, need } from './helpers.js';

const ARGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** The test files of one worker share it. It ends when the worker does, and closes its pipe. */
let browser: Promise<Browser> | undefined;

export const usesFirefox = process.env.TTYSNAP_TEST_BROWSER === 'firefox';
const command = usesFirefox ? 'firefox' : 'chromium';

function launch() {
  const options = { executablePath: locate(command), timeout: 0, handleSIGTERM: false };
  // That channel drives an ordinary Firefox, through WebDriver BiDi. From 1.65, Playwright sends it a command that it lacks.
  return usesFirefox
    ? firefox.launch({ ...options, channel: 'moz-firefox' })
    : chromium.launch({ ...options, args: ARGS });
}

/** Opens a page in a headless browser. When the test ends, it must have logged no error and asked for nothing else. */
export async function openPage(
  { skip, onTestFinished }: Pick<TestContext, 'skip' | 'onTestFinished'>,
  url: string,
  expectedError?: RegExp,
) {
  need(skip, command);
  browser ??= launch();
  const page = await (await browser).newPage({ viewport: { width: 1280, height: 800 } });
  const faults: string[] = [];
  page.setDefaultTimeout(120_000);
  const noteError = (text: string) => expectedError?.test(text) || faults.push(text);
  page.on('console', (message) => message.type() === 'error' && noteError(message.text()));
  page.on('pageerror', (error) => noteError(error.message));
  page.on('request', (request) => request.url().startsWith(url.split('#')[0]) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** The rows with text of the screens within an element. */
export const rowsOf = async (within: Locator) => (await within.locator('.row').allTextContents()).filter(Boolean);

/** Drags the mouse from the start of one row to the end of another, at a person's speed. */
export async function dragOver(page: Page, first: Locator, last: Locator) {
  const from = (await first.boundingBox())!;
  const to = (await last.boundingBox())!;
  await page.mouse.move(from.x + 1, from.y + from.height / 2);
  await page.mouse.down();
  await page.mouse.move(to.x + to.width - 1, to.y + to.height / 2, { steps: 20 });
  await page.mouse.up();
}

export const selectedText = (page: Page) => page.evaluate('getSelection().toString()');

/** What Ctrl+C takes. It ends the selection. */
export async function copiedText(page: Page) {
  await page.keyboard.press('ControlOrMeta+c');
  await page.evaluate(`document.activeElement.appendChild(document.createElement('textarea')).focus()`);
  await page.keyboard.press('ControlOrMeta+v');
  return page.inputValue('textarea');
}
