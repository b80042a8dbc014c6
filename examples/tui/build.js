import { execFileSync } from 'node:child_process';

export default function build() {
  execFileSync('go', ['build', '-o', 'bin/tasks', 'main.go'], { stdio: 'inherit' });
}
