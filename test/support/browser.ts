import { chromium } from 'playwright-core';
import { expect, type TestContext } from 'vitest';
import { locate, need } from './helpers.js';

/** Opens a page in headless Chromium. When the test ends, it must have logged no error and asked for nothing else. */
export async function openPage(
  { skip, onTestFinished }: Pick<TestContext, 'skip' | 'onTestFinished'>,
  url: string,
  expectedError?: RegExp,
) {
  need(skip, 'chromium');
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  const browser = await chromium.launch({ executablePath: locate('chromium'), args, timeout: 0 });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const faults: string[] = [];
  page.setDefaultTimeout(120_000);
  page.on(
    'console',
    (message) => message.type() === 'error' && !expectedError?.test(message.text()) && faults.push(message.text()),
  );
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}
