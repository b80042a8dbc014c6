// What is made for a program before it starts: its folders, its files and its variables.
import { startTimeOf } from '../../support/dates.js';
import { resolveCwd } from './command.js';
import { setFileTimes } from './fixture-files.js';
import { type FolderOptions, Folders } from './folders.js';
import type { SharedHome } from './home.js';
import { namesOwnHome } from './real-home.js';
import { type Environment, type Places, resolveVariables, type Variables } from './variables.js';

export interface SurroundingOptions extends FolderOptions {
  readonly env?: Environment | undefined;
  readonly setup?: ((places: Places) => unknown) | undefined;
  readonly fileTime?: string | number | Date | undefined;
}

export interface Surroundings {
  readonly folders: Folders;
  readonly env: Variables;
}

/** Sets the file times. Without `fileTime`, a shared home keeps the times that earlier programs left. */
function stamp({ project, home, isHomeShared }: Folders, time: number, isAsked: boolean): void {
  const folders = [project, isHomeShared && !isAsked ? undefined : home];
  for (const folder of folders) if (folder) setFileTimes(folder, new Date(time));
}

function placesIn(
  folders: Folders,
  command: string,
  { cwd, isolateHome }: FolderOptions,
  sharedHome: SharedHome,
): Places {
  return {
    cwd: folders.project ?? resolveCwd(command, cwd),
    // A test that reads `home` intends to write there, so it never gets the real one.
    get home() {
      return folders.home ?? (isolateHome === false ? folders.makeHome() : folders.shareHome(sharedHome));
    },
  };
}

/** Creates the surroundings and passes them to `start`. Without `setup`, this all happens synchronously. */
export async function withSurroundings<T>(
  command: string,
  options: SurroundingOptions,
  sharedHome: SharedHome,
  start: (surroundings: Surroundings) => T,
): Promise<Awaited<T>> {
  const { setup, fileTime } = options;
  const folders = new Folders();
  try {
    const needsFolder = setup !== undefined && options.cwd === undefined;
    folders.prepare(needsFolder ? { ...options, files: options.files ?? {} } : options);
    const time = fileTime === undefined ? Date.now() : startTimeOf(fileTime);
    stamp(folders, time, false);
    const places = placesIn(folders, command, options, sharedHome);
    if (setup) await setup(places);
    const env = resolveVariables(options.env, places);
    const needsHome = folders.home === undefined && options.isolateHome !== false && !namesOwnHome(env);
    if (needsHome) folders.shareHome(sharedHome);
    if (fileTime !== undefined) stamp(folders, time, true);
    return await start({ folders, env });
  } catch (error) {
    folders.remove();
    throw error;
  }
}
