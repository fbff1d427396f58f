#!/usr/bin/env bats
# Installing from a tarball or a package, and completion.

load helpers
load stacks

# make_in TREE ARGUMENT...: without the settings of the make that runs the tests.
make_in() {
	env -u MAKEFLAGS -u MAKELEVEL -u O -u CFLAGS make --silent -C "$@"
}

# The tests' own build, which must not be built again with other flags.
make_here() {
	make_in "$ROOT" O="$GATOR_BUILD" --old-file=all "$@"
}

needs_plain_build() {
	[[ -z ${GATOR_SANITIZED:-} ]] || skip "the same as without the sanitizers"
}

# use_installed PREFIX
use_installed() {
	local -x PATH=$1/bin:/usr/bin:/bin
	mkdir elsewhere
	cd elsewhere || return
	assert_equal "$(command -v gator-dump)" "$1/bin/gator-dump"
	assert_contains "$(gator-events list --target Cortex-A9)" Cache:Instruction-refill
	gator-mkconfig --add Memory:Free >configuration.xml
	gator-record -o recorded -- true
	gator-dump check recorded.apc
	printf '7 0\n0 40\n7 100\n' | gator-convert -o log -
	assert_equal "$(gator-dump --format csv threads log.apc | grep -c '^7,7,7,0,40,')" 1
	assert_contains "$(gator-dump html log.apc)" '<!DOCTYPE html>'
	compgen -G "$1/share/man/man1/gator-record.1*"
	compgen -G "$1/share/man/man7/gator.7*"
	[[ -f $1/share/bash-completion/completions/gator-mkconfig ]]
}

@test "the tarball builds and installs, and the commands outlive its tree" {
	needs_plain_build
	tar -xf "$(make_here dist)"
	assert_equal "$(cd gator-tools-* && echo *)" "$(cd gator-tools-* && printf '%s\n' \
		cmd common man test Makefile configure.ac README | sort | xargs)"
	make_in gator-tools-*/ -j2 CFLAGS=-O0 install prefix="$PWD/installed"
	rm -r gator-tools-*/
	use_installed "$PWD/installed"
}

@test "a recorder that was built without libdw follows frame pointers, and says so" {
	needs_plain_build
	needs_perf
	make_in "$ROOT" -j2 O="$PWD/small" CFLAGS=-O0 CONFIGURE_FLAGS=--without-unwind "$PWD/small/gator-record"
	assert_lacks "$(ldd small/gator-record)" libdw
	compile program cc -O0 -fno-omit-frame-pointer
	run -0 small/gator-record -o out -k yes -- ./program 30 leaves
	assert_contains "$output" "this build has no libdw, so call stacks come from frame pointers"
	assert_leaves out.apc program

	run -2 small/gator-record --unwind tables -- true
	assert_contains "$output" "--unwind tables needs libdw"
}

@test "the package holds the commands, and names the libraries that they need" {
	needs_plain_build
	command -v dpkg-shlibdeps >/dev/null || skip "needs dpkg-dev"
	local package
	package=$(make_here deb)
	assert_contains "$(dpkg-deb --field "$package" Depends)" libxml2
	assert_equal "$(dpkg-deb --field "$package" Version)" "$(gator-dump -V | cut -d ' ' -f 2)"
	dpkg-deb --extract "$package" root
	use_installed "$PWD/root/usr"
}

# completes WORD...: as bash has split them, the last being the one to complete.
completes() {
	# shellcheck source=common/packaging/completion.bash
	. "$ROOT/common/packaging/completion.bash"
	COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_WORDBREAKS=$' \t\n"\'><=;|&(:'
	_gator_complete || true
	echo "${COMPREPLY[*]}"
}

@test "options, reports and values complete" {
	assert_equal "$(completes gator-record --dur)" --duration
	assert_equal "$(completes gator-convert --tick)" --tick-rate
	assert_equal "$(completes gator-dump c)" "callpaths check code counters"
	assert_equal "$(completes gator-events ta)" targets
	assert_equal "$(completes gator-dump export --format p)" pprof
	assert_equal "$(completes gator-dump threads --format = j)" json
	assert_equal "$(completes gator-dump top --format '')" "json text"
	assert_equal "$(completes gator-record -k '')" "no yes"
	assert_equal "$(completes gator-record -- program --dur)" ""
	assert_equal "$(completes gator-dump threads '')" ""
}

@test "a report's name completes after options, but not as their value" {
	assert_equal "$(completes gator-dump --from 2 --per-core -n 5 --to = 3 fun)" functions
	assert_equal "$(completes gator-events -a --target Cortex-A9 li)" list
	assert_equal "$(completes gator-dump --thread fun)" ""
	assert_equal "$(completes gator-dump -o fun)" ""
	assert_equal "$(completes gator-dump -n 3 --thread = fun)" ""
	assert_equal "$(completes gator-dump --invert callpaths fun)" ""
}

@test "a directory does not hide the files that bash would offer" {
	mkdir mylog.apc
	assert_equal "$(completes gator-convert myl)" ""
	assert_equal "$(completes gator-record myl)" ""
	assert_equal "$(completes gator-dump myl)" mylog.apc
}

@test "event names complete, for the target named and across a colon or a comma" {
	assert_equal "$(completes gator-mkconfig --add cache : instruction-ref)" Instruction-refill
	assert_equal "$(completes gator-mkconfig --target Cortex-A9 --add Disk)" "Disk-IO:Read Disk-IO:Write"
	assert_equal "$(completes gator-record -C Memory : Free,Network : R)" Receive
	assert_equal "$(completes gator-record -C Memory : Free,Netw)" "Free,Network:Receive Free,Network:Transmit"
	assert_equal "$(completes gator-events list --target Cortex-A9)" Cortex-A9
}

@test "an event's name is not run while it is completed" {
	# shellcheck disable=SC2016
	echo '<event counter="filesystem_x" path="/proc/uptime" title="Odd$(touch${IFS}ran)" name="x"/>' >mine.xml
	assert_contains "$(completes gator-mkconfig -E mine.xml --add Odd)" 'Odd\$\(touch'
	[[ ! -e ran ]]
}
