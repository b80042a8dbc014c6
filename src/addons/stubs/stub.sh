#!/bin/sh
# macOS delays the first run of each new executable to scan it. So on macOS each stub is a symlink to this one file,
# which sources the stub's own script. The loop follows symlinks, since a program may have made its own link to a stub.
ttysnap_link=$0
while [ ! -f "${ttysnap_link%/*}/.scripts/${ttysnap_link##*/}" ]; do
  ttysnap_target=$(/usr/bin/readlink "$ttysnap_link") || {
    echo "ttysnap: $0 was run by its own name, so it does not know which command it stands for." >&2
    exit 127
  }
  case $ttysnap_target in
    /*) ttysnap_link=$ttysnap_target ;;
    *) ttysnap_link=${ttysnap_link%/*}/$ttysnap_target ;;
  esac
done
. "${ttysnap_link%/*}/.scripts/${ttysnap_link##*/}"
