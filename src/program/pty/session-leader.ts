// A program runs as a shell's job does, under a process that leads its session. If it led the session itself, its exit
// would hang up its helpers, such as a `tee`, and Ctrl+Z would not stop it. The leader is a few lines of Perl, since Node
// cannot set a foreground group, and a shell cannot tell the exit code 139 from SIGSEGV.
import { existsSync } from 'node:fs';
import { platform } from '../../support/platform.js';
import type { PtyOptions } from './pty.js';

const PERL = '/usr/bin/perl';

/** The input that lets the program start. Its terminal has its size in pixels by then, so it gets no SIGWINCH for that. */
export const GO_AHEAD: Buffer = Buffer.from('\n');

/**
 * The job prints its pid, and becomes the program. The leader then waits, takes the terminal back so that its own exit
 * hangs up nobody, and ends as the program did, but with no core file.
 */
const SCRIPT = String.raw`
my $request = 0 + shift;
sub to_foreground { local $SIG{TTOU} = 'IGNORE'; ioctl STDIN, $request, my $group = pack 'i', $$ }
sysread STDIN, $_, 1 or exit 1;
my $pid = fork // die "Cannot fork: $!\n";
if (!$pid) {
  setpgrp;
  to_foreground;
  my @variables = map { $ENV{"V$_"} } 1 .. $ENV{V0};
  %ENV = ();
  for (@variables) { my ($name, $value) = split /=/, $_, 2; $ENV{$name} = $value }
  syswrite STDOUT, "pid $$;";
  exec { $ARGV[0] } @ARGV;
  print STDERR "Cannot start $ARGV[0]: $!\n";
  exit 127;
}
$0 = 'ttysnap';
$SIG{$_} = 'IGNORE' for qw(INT QUIT TSTP);
waitpid $pid, 0;
my ($code, $signal) = ($? >> 8, $? & 127);
to_foreground;
exit $code unless $signal;
$SIG{$_} = 'DEFAULT' for qw(INT QUIT);
exec '/bin/sh', '-c', "ulimit -c 0; kill -$signal \$\$";
`;

export function hasLeader(): boolean {
  return platform().foregroundIoctl !== undefined && existsSync(PERL);
}

/** Takes the echo of `GO_AHEAD` and the pid off the start of the output. */
function readingPid(onData: PtyOptions['onData'], onPid: (pid: number) => void): PtyOptions['onData'] {
  let start: string | undefined = '';
  return (bytes) => {
    if (start === undefined) return onData(bytes);
    start += bytes.toString('latin1');
    const [, pid, rest] = /pid (\d+);(.*)/s.exec(start) ?? [];
    if (pid === undefined) return;
    start = undefined;
    onPid(Number(pid));
    if (rest) onData(Buffer.from(rest, 'latin1'));
  };
}

/** What to fork. Perl would act on some of the program's variables, so each travels as the value of a numbered one. */
export function underLeader(options: PtyOptions, onPid: (pid: number) => void): PtyOptions {
  const variables = Object.entries(options.env).map(([name, value]) => `${name}=${value}`);
  const carriers = [String(variables.length), ...variables].map((value, index) => [`V${index}`, value] as const);
  return {
    ...options,
    command: PERL,
    args: ['-e', SCRIPT, '--', String(platform().foregroundIoctl), options.command, ...options.args],
    env: Object.fromEntries(carriers),
    onData: readingPid(options.onData, onPid),
  };
}
