#!/bin/sh
# macOS holds up the first run of each new executable, to scan it. So there each stub is a link to this one file, and its
# own script is only read.
. "${0%/*}.scripts/${0##*/}"
