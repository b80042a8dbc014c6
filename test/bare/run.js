// Usage: node test/bare/run.js slim|arm64
// Runs suite.mjs on what the image node:slim has: Debian's essential packages, and Node. `slim` does so in namespaces
// on this kernel, and `arm64` on a kernel of its own under QEMU. It needs root and mmdebstrap, and for arm64 also
// qemu-system-arm and cpio.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const PASSED = 'The suite has passed.';
const TIMEOUT_MS = 1_200_000;

const isArm64 = process.argv[2] === 'arm64';
if (!isArm64 && process.argv[2] !== 'slim') {
  throw new Error('Usage: node test/bare/run.js slim|arm64');
}
const folder = mkdtempSync(join(tmpdir(), 'ttysnap-bare-'));
const root = join(folder, 'root');
const project = join(root, 'home/node');
const run = (command, args, cwd) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

/** As in a container, the terminals are a new set, and the first process reaps no orphan. */
const INIT = `#!/bin/sh
export PATH=/usr/bin:/usr/sbin HOME=/home/node CI=true EXPECTED_ARCH=${isArm64 ? 'arm64' : process.arch}
mount -t proc proc /proc
mount -t tmpfs -o mode=755 dev /dev
mkdir /dev/pts
mount -t devpts -o newinstance,ptmxmode=666,mode=620,gid=5 devpts /dev/pts
mknod -m 666 /dev/null c 1 3
mknod -m 666 /dev/tty c 5 0
mknod -m 666 /dev/urandom c 1 9
ln -s pts/ptmx /dev/ptmx
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
cd "$HOME"
exec setpriv --reuid=1000 --regid=1000 --clear-groups node first.js
`;

const FIRST_PROCESS = `import { spawnSync } from 'node:child_process';
const { status } = spawnSync('node', ['--test-reporter=spec', 'suite.mjs'], { stdio: 'inherit' });
if (status === 0) console.log('${PASSED}');
`;

function makeSystem() {
  const packages = ['?essential', 'mount', 'nodejs', ...(isArm64 ? ['linux-image-cloud-arm64'] : [])];
  const includes = packages.map((name) => `--include=${name}`);
  run('mmdebstrap', [
    '--quiet',
    '--variant=extract',
    ...(isArm64 ? ['--arch=arm64'] : []),
    ...includes,
    'trixie',
    root,
  ]);
  writeFileSync(join(root, 'etc/passwd'), 'root:x:0:0::/root:/bin/bash\nnode:x:1000:1000::/home/node:/bin/bash\n');
  writeFileSync(join(root, 'init'), INIT, { mode: 0o755 });
}

function installProject() {
  mkdirSync(project);
  const tarball = run('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', project]).trim();
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run('npm', ['install', '--silent', '--ignore-scripts', `./${tarball}`], project);
  for (const name of ['suite.mjs', 'menu.screen', 'menu.js']) {
    cpSync(join('test/bare', name), join(project, name));
  }
  writeFileSync(join(project, 'first.js'), FIRST_PROCESS);
  run('chown', ['-R', '1000:1000', project]);
}

const inNamespaces = () => [
  'unshare',
  ['--mount', '--net', '--pid', '--kill-child', 'chroot', root, 'env', '-i', '/init'],
];

/** The machine has no network, and stops when its first process ends. */
function underQemu() {
  const kernel = readdirSync(join(root, 'boot')).find((name) => name.startsWith('vmlinuz'));
  renameSync(join(root, 'boot', kernel), join(folder, 'kernel'));
  for (const unused of ['usr/lib/modules', 'usr/share/doc', 'usr/share/locale', 'var']) {
    rmSync(join(root, unused), { recursive: true, force: true });
  }
  run('sh', ['-c', 'find . | cpio --quiet --create --format=newc >../initramfs'], root);
  const machine = [
    '-M',
    'virt',
    '-cpu',
    'cortex-a72',
    '-smp',
    '2',
    '-m',
    '2G',
    '-nic',
    'none',
    '-nographic',
    '-no-reboot',
  ];
  const files = ['-kernel', join(folder, 'kernel'), '-initrd', join(folder, 'initramfs')];
  return ['qemu-system-aarch64', [...machine, ...files, '-append', 'console=ttyAMA0 loglevel=0 panic=-1']];
}

try {
  makeSystem();
  installProject();
  const [command, args] = isArm64 ? underQemu() : inNamespaces();
  const options = {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  };
  const { stdout, error } = spawnSync(command, args, options);
  console.log(stdout, error ?? '');
  process.exitCode = stdout?.includes(PASSED) ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
