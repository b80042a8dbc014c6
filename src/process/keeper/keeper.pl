# The keeper of one terminal. It leads the terminal's session, runs the program as a shell runs a job, and tracks every
# process that the program starts. If the test's process dies, it ends them all and removes their folders.
#
# It is written in Perl, since Node can neither set a foreground group nor adopt orphans, and no shell can tell exit
# code 139 from SIGSEGV. It loads no modules: POSIX alone would cost more than all the rest. keeper.ts sends the orders.
#
# Descriptors: 0 is the PTY's master, 3 is the channel, and 4 brings the program's piped input.

my ($WNOHANG, $WUNTRACED, $EINTR, $F_SETFL, $PR_SET_CHILD_SUBREAPER) = (1, 2, 4, 4, 36);
my $WCONTINUED = $^O eq 'linux' ? 8 : 16;
my $BATCH_BYTES = 65536;

my %system;                  # What differs between Linux and macOS. See system.ts.
my $tag;                     # Set in the environment of each process of the terminal.
my %watched = (folder => {}, process => {});
my ($device, $terminal, $first_settings);
my $program;                 # Its pid, until it has been reaped.
my $feeder;                  # The process that copies piped input.
my ($gate, $exec_failure);   # Pipes to and from the program before its exec.
my %outputs;                 # Our ends of the program's pipes, by the name of the stream.
my ($adopts, $is_alone);
my (%known, %was_hung_up);

$0 = 'ttysnap';
open my $channel, '+<&=', 3 or exit 1;

# Use handlers: unlike an ignored signal, a handled one is reset to default in the program. SIGCHLD interrupts select.
$SIG{$_} = sub { } for qw(CHLD HUP INT PIPE QUIT TERM TSTP USR1 USR2);

### Files and messages

sub numbered_entries {
    opendir my $folder, shift or return;
    return grep { /^\d+$/ } readdir $folder;
}

sub contents {
    open my $file, '<', shift or return '';
    return join '', <$file>;
}

# Returns an empty string at the end of the stream.
sub read_some {
    my ($handle) = @_;
    my $bytes = '';
    1 while !defined(sysread $handle, $bytes, $BATCH_BYTES) && $! == $EINTR;
    return $bytes;
}

sub write_all {
    my ($handle, $bytes) = @_;
    while (length $bytes) {
        my $written = syswrite $handle, $bytes;
        return 0 if !defined $written && $! != $EINTR;
        substr $bytes, 0, $written // 0, '';
    }
    return 1;
}

sub readable {
    my ($seconds, @handles) = @_;
    my $set = '';
    vec($set, fileno $_, 1) = 1 for @handles;
    return if select($set, undef, undef, $seconds) <= 0;
    return grep { vec $set, fileno $_, 1 } @handles;
}

# A message is a list of fields. The message and each field are prefixed with their length.
sub fields_of { return unpack '(N/a)*', shift }
sub report    { write_all($channel, pack 'N/a', pack '(N/a)*', @_) }

### The terminal and its program

sub control {
    my ($handle, $request, $bytes) = @_;
    ioctl $handle, $request, $bytes or die "the system refused to set up its terminal: $!\n";
    return $bytes;
}

sub line_settings {
    my $bytes = "\0" x 256;
    ioctl $terminal, $system{getSettings}, $bytes or return '';
    return $bytes;
}

sub open_terminal {
    my ($size, $settings) = @_;
    control(\*STDIN, $_, "\0" x 256) for fields_of($system{unlock});
    my $name = control(\*STDIN, $system{getName}, "\0" x 256);
    my $path = $^O eq 'linux' ? '/dev/pts/' . unpack('I', $name) : unpack('Z*', $name);
    open $terminal, '+<', $path or die "$path cannot be opened: $!\n";
    ioctl $terminal, $system{takeTerminal}, 0 or die "$path cannot become a controlling terminal: $!\n";
    $device = $path;    # Only now is it certain that no other terminal gets this name.
    # Node makes a descriptor blocking when it passes it to a child, and both processes share that flag.
    fcntl STDIN, $F_SETFL, 0 + $system{nonBlocking} or die "its terminal cannot be made non-blocking: $!\n";
    open STDIN, '<', '/dev/null';
    control($terminal, $system{setSize},     $size);
    control($terminal, $system{setSettings}, $settings);
    $first_settings = line_settings();
}

sub new_pipe {
    pipe my $reader, my $writer or die "no pipe could be made: $!\n";
    return ($reader, $writer);
}

sub new_process { return fork // die "no process could be made: $!\n" }

# Node's pipes are sockets, which a program cannot open as /dev/stdin or /dev/stdout. These two subs make real pipes.
sub piped_input {
    my ($source) = @_;
    my ($reader, $writer) = new_pipe();
    $feeder = new_process();
    return $reader if $feeder;
    close $_ for $reader, $channel, $terminal;
    while (length(my $bytes = read_some($source))) {
        write_all($writer, $bytes) or last;
    }
    exit;
}

sub piped_output {
    my ($stream) = @_;
    ($outputs{$stream}, my $writer) = new_pipe();
    return $writer;
}

# Waits for the order 'go', and does as it says. A filter is sent only on x64, so these are its numbers.
sub pass_gate {
    my ($SYS_PERSONALITY, $SYS_PRCTL, $SYS_SECCOMP) = (135, 157, 317);
    my ($ADDR_NO_RANDOMIZE, $PR_SET_NO_NEW_PRIVS, $SET_MODE_FILTER, $ALLOW_SPECULATION) = (0x40000, 38, 1, 4);
    my ($filter, $has_fixed_addresses) = fields_of(read_some(shift)) or return 0;
    return 1 unless length $filter;
    syscall $SYS_PERSONALITY, $ADDR_NO_RANDOMIZE if $has_fixed_addresses;
    my $compiled = pack 'S x6 P', length($filter) / 8, $filter;
    my $install  = sub { syscall($SYS_SECCOMP, $SET_MODE_FILTER, $ALLOW_SPECULATION, $compiled) == 0 };
    return $install->() || (syscall($SYS_PRCTL, $PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && $install->());
}

# Execs the program. Returns only on failure.
sub become_program {
    my ($streams, $cwd, $variables, @command) = @_;
    setpgrp;
    {
        local $SIG{TTOU} = 'IGNORE';
        ioctl $terminal, $system{setForeground}, my $foreground = pack 'i', $$ or return;
    }
    open STDIN,  '<&', $streams->{stdin}  or return;
    open STDOUT, '>&', $streams->{stdout} or return;
    open STDERR, '>&', $streams->{stderr} or return;
    %ENV = ();
    for (fields_of($variables)) {
        my ($name, $value) = split /=/, $_, 2;
        $ENV{$name} = $value;
    }
    chdir $cwd or return;
    exec { $command[0] } @command;
}

sub start {
    my ($size, $settings, $piped, $is_gated, @job) = @_;
    # Close inherited descriptors (each handle closes at the end of the block). An inherited PTY would never hang up.
    for my $number (grep { $_ > 4 } numbered_entries('/dev/fd')) {
        open my $inherited, '<&=', $number;
    }
    my $can_adopt = $system{prctl} && -e "/proc/$$/task/$$/children";
    $adopts = $can_adopt && syscall(0 + $system{prctl}, $PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0;
    open_terminal($size, $settings);

    open my $input, '<&=', 4 or die "its input cannot be read: $!\n";
    my %streams = map { $_ => $terminal } qw(stdin stdout stderr);
    $streams{$_} = $_ eq 'stdin' ? piped_input($input) : piped_output($_) for fields_of($piped);

    # The exec closes this pipe, so EOF means that the program has started.
    ($exec_failure, my $failure_writer) = new_pipe();
    (my $gate_reader, $gate) = $is_gated ? new_pipe() : ();
    $program = new_process();
    if (!$program) {
        undef $gate;
        become_program(\%streams, @job) if !$is_gated || pass_gate($gate_reader);
        write_all($failure_writer, "$!");
        exit 127;
    }
    close $failure_writer;
    return report('forked', $program, $device, $feeder // 0) if $is_gated;
    await_exec();
}

sub await_exec {
    my $failure = read_some($exec_failure);
    undef $exec_failure;
    die "$failure\n" if length $failure;
    report('started', $program, $device, $adopts ? 1 : 0);
}

# Without any fields, the program ends instead. They fit into one write, and so into one read.
sub open_gate {
    write_all($gate, pack '(N/a)*', @_);
    undef $gate;
    await_exec();
}

sub copy_output {
    my ($stream) = @_;
    my $bytes = read_some($outputs{$stream});
    return report('output', $stream, $bytes) if length $bytes;
    delete $outputs{$stream};
}

# A pipe holds at most 1 MB. The loop is bounded in case a process keeps writing.
sub flush_outputs {
    for my $stream (sort keys %outputs) {
        for (1 .. 17) {
            last unless $outputs{$stream} && readable(0, $outputs{$stream});
            copy_output($stream);
        }
    }
}

sub reap {
    my ($child, $status);
    while (($child = waitpid -1, $WNOHANG | $WUNTRACED | $WCONTINUED) > 0) {
        my $change = ${^CHILD_ERROR_NATIVE};
        my $is_program = $program && $child == $program;
        if (($change & 0x7f) == 0x7f) {
            # For a process that goes on, Linux gives 0xffff, and macOS a stop by SIGCONT.
            report($change == ($^O eq 'linux' ? 0xffff : 0x137f) ? 'continued' : 'stopped') if $is_program;
            next;
        }
        $status = $change if $is_program;
        undef $feeder if $feeder && $child == $feeder;
    }
    $is_alone = $child < 0;
    return unless defined $status;
    undef $program;
    flush_outputs();
    report('exited', $status, line_settings() eq $first_settings ? 0 : 1, $adopts && $is_alone ? 1 : 0);
}

### The processes of the terminal

sub descendants {
    my ($pid) = @_;
    my @children = map { split ' ', contents("/proc/$pid/task/$_/children") } numbered_entries("/proc/$pid/task");
    return map { ($_, descendants($_)) } @children;
}

# These two subs list every live process on the machine. Slim Linux images have no ps.
sub table_from_proc {
    my @table;
    for my $pid (numbered_entries('/proc')) {
        my ($fields) = contents("/proc/$pid/stat") =~ /.*\) (.*)/s or next;
        my ($state, $parent, $session, $threads, $started) = (split ' ', $fields)[0, 1, 3, 17, 19];
        next if $state eq 'Z' && $threads == 1;
        my $is_marked = $session == $$ || index(contents("/proc/$pid/environ"), $tag) >= 0;
        push @table, { pid => $pid, parent => $parent, started => $started, is_marked => $is_marked };
    }
    return @table;
}

sub table_from_ps {
    my @table;
    my $ps = open my $lines, '-|', 'ps', $system{psFlags}, '-o', 'pid,ppid,sess,tty,stat,lstart,command' or return;
    for my $line (<$lines>) {
        my ($pid, $parent, $session, $tty, $started) = $line =~ /^ *(\d+) +(\d+) +(\S+) +(\S+) +[^Z ]\S* +(.{24})/;
        next if !$pid || $pid == $ps;
        # macOS shows no session, and hides the environment of its own programs. It does show their terminal.
        my $is_marked = $session eq $$ || "/dev/$tty" eq ($device // '') || index($line, $tag) >= 0;
        push @table, { pid => $pid, parent => $parent, started => $started, is_marked => $is_marked };
    }
    return @table;
}

# If the table lacks this process, the listing failed, as when fork fails for a moment. Retry in that case.
sub other_processes {
    for (1 .. 20) {
        my @table = $system{psFlags} ? table_from_ps() : table_from_proc();
        my @others = grep { $_->{pid} != $$ } @table;
        return @others if @others < @table;
        readable(0.025);
    }
    return;
}

sub with_descendants {
    my ($roots, $table) = @_;
    my @queue = @$roots;
    my (@family, %is_listed);
    while (my $process = shift @queue) {
        next if $is_listed{ $process->{pid} }++;
        push @family, $process;
        push @queue, grep { $_->{parent} == $process->{pid} } @$table;
    }
    return @family;
}

# An orphan cannot be found through its parent again, so each process is remembered by its pid and its start time.
sub search_table {
    return unless $tag;    # An empty tag would match every process.
    my @table = other_processes();
    my @found = grep {
        $_->{is_marked} || $watched{process}{ $_->{pid} } || ($known{ $_->{pid} } // '') eq $_->{started}
    } @table;
    %known = map { $_->{pid} => $_->{started} } with_descendants(\@found, \@table);
    my @eldest = grep { exists $known{ $_->{pid} } && !exists $known{ $_->{parent} } } @table;
    return map { $_->{pid} } with_descendants(\@eldest, \@table);
}

# Lists each parent before its children. The test's process may know that the program has started no other, which spares
# a walk.
sub members {
    my ($is_program_alone) = @_;
    reap();
    return $program if $program && $is_program_alone;
    my @pids      = ($program // (), $adopts ? descendants($$) : search_table());
    my %is_passed = $feeder ? ($feeder => 1) : ();
    return grep { !$is_passed{$_}++ } @pids;
}

# A script would run its next line if its command ended first, and so would the reader of a pipe. So all are stopped
# until each has the signal. Parents stop first and go on last, since a shell also reacts to a child that has stopped.
sub signal_together {
    my ($signal, @parents_first) = @_;
    kill 'STOP', @parents_first if @parents_first > 1;
    kill $signal, reverse @parents_first;
    kill 'CONT',  reverse @parents_first;    # The program may have been stopped before, too.
}

sub hang_up {
    my @members = members(@_);
    signal_together('HUP', grep { !$was_hung_up{$_}++ } @members);
    return @members;
}

sub kill_all {
    my @members = members();
    signal_together('KILL', @members);
    kill 'KILL', -$program if $program;
    return @members;
}

sub report_members { report('answer', map { ($_, $known{$_} // '') } @_) }

### Orders

sub quit {
    waitpid $feeder, 0 if $feeder && kill 'KILL', $feeder;
    exit;
}

my %orders = (
    'set up'     => sub { ($tag, %system) = @_ },
    'start'      => sub { eval { start(@_); 1 } or report('failed', $@) },
    'go'         => sub { eval { open_gate(@_); 1 } or report('failed', $@) },
    'watch'      => sub { my ($kind, $name) = @_; $watched{$kind}{$name} = 1 },
    'unwatch'    => sub { my ($kind, $name) = @_; delete $watched{$kind}{$name} },
    'flush'      => sub { flush_outputs(); report('answer', keys %outputs) },
    'drop pipes' => sub { %outputs = () },
    'settings'   => sub { report('answer', unpack 'H*', line_settings()) },
    'list'       => sub { report_members(members()) },
    'hang up'    => sub { report_members(hang_up(@_)) },
    'kill'       => sub { report_members(kill_all()) },
    'quit'       => \&quit,
);

my $inbox = '';

# Returns whether the channel is still open.
sub obey_orders {
    my $bytes = read_some($channel);
    $inbox .= $bytes;
    while (length($inbox) >= 4 && length($inbox) >= 4 + unpack 'N', $inbox) {
        my $message = unpack 'N/a', $inbox;
        substr $inbox, 0, 4 + length $message, '';
        my ($order, @arguments) = fields_of($message);
        $orders{$order}->(@arguments);
    }
    return length $bytes;
}

sub serve {
    while (1) {
        reap();
        # Perl runs a handler only between operations, so it misses a SIGCHLD just before the select. Hence the timeout.
        my %is_ready = map { $_ => 1 } readable($is_alone ? undef : 0.05, $channel, values %outputs);
        copy_output($_) for grep { $is_ready{ $outputs{$_} } } sort keys %outputs;
        return if $is_ready{$channel} && !obey_orders();
    }
}

# The processes get half a second after SIGHUP, and three seconds in all.
sub clean_up {
    %outputs = ();
    for my $round (1 .. 120) {
        my @left = $round <= 20 ? hang_up() : kill_all();
        last unless @left;
        readable(0.025);
    }
    my @folders = grep { !-l && -d && -O } keys %{ $watched{folder} } or return;
    system 'chmod', '-R', 'u+rwx', @folders;
    system 'rm', '-rf', @folders;
}

serve();
clean_up();
quit();
