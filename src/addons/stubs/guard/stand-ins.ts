import { appendFileSync } from 'node:fs';
import type { ResolveFnOutput } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { StandIn, StandInSettings } from '../../node/messages.js';

const pathOf = (url: string | undefined): string | undefined =>
  url?.startsWith('file:') ? fileURLToPath(url) : undefined;

/** Picks the file that stands in for an import, and records its use. A stand-in itself imports the real module. */
export class StandIns {
  readonly #settings: StandInSettings;
  readonly #used = new Set<StandIn>();

  constructor(settings: StandInSettings) {
    this.#settings = settings;
  }

  forName(specifier: string, importer: string | undefined): string | undefined {
    return this.#use(({ key, original }) => original === undefined && key === specifier, importer);
  }

  forFile(path: string | undefined, importer: string | undefined): string | undefined {
    return this.#use(({ original }) => path !== undefined && original === path, importer);
  }

  urlForName(specifier: string, parentUrl: string | undefined): string | undefined {
    const file = this.forName(specifier, pathOf(parentUrl));
    return file && pathToFileURL(file).href;
  }

  urlForFile({ url }: ResolveFnOutput, parentUrl: string | undefined): string | undefined {
    const file = this.forFile(pathOf(url), pathOf(parentUrl));
    return file && pathToFileURL(file).href;
  }

  #use(fits: (standIn: StandIn) => boolean, importer: string | undefined): string | undefined {
    const { standIns, usesFile } = this.#settings;
    const standIn = standIns.find(fits);
    if (!standIn || standIn.file === importer) return undefined;
    if (!this.#used.has(standIn)) appendFileSync(usesFile, `${standIns.indexOf(standIn)}\n`);
    this.#used.add(standIn);
    return standIn.file;
  }
}
