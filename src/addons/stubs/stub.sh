#!/bin/sh
# macOS holds up the first run of each new executable, to scan it. So there each stub is a link to this one file, and its
# own script is only read. A program may have linked to that link.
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
