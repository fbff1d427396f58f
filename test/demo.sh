#!/bin/sh
# Records the demo program and prints its profile. Run it as "make demo".
set -eu

PATH=$GATOR_BUILD:$PATH
cd "$GATOR_BUILD"

show() {
	printf '\n$ %s\n' "$*"
	"$@"
}

show gator-record --force --waits -o demo.apc -- test/workloads/demo
show gator-dump demo.apc
show gator-dump html -o demo.html demo.apc
printf '\nOpen this in a browser:\n%s\n' "$PWD/demo.html"
