#!/usr/bin/env bats
# gator-dump pack: a pack gives the reports of its capture once the files that they need are gone.
# shellcheck disable=SC2154,SC2016 # run sets stderr

load helpers
load names

# program DIRECTORY FUNCTION [FLAG]...: builds DIRECTORY/app from DIRECTORY/main.c.
program() {
	mkdir -p "$1"
	cat >"$1/main.c" <<-END
		static inline __attribute__((always_inline)) int inner_$2(volatile int x) { return x * x; }
		int $2(int x) { return inner_$2(x) + 1; /* in $1 */ }
		int main(int count, char **words) { return $2(count); }
	END
	(cd "$1" && cc -O1 -fno-inline -g "${@:3}" -o app main.c)
}

# reports CAPTURE [OPTION]...: all that depends on other files, with the messages.
reports() {
	local report
	for report in summary 'functions --format csv' callpaths 'code main' html 'export --format folded'; do
		# shellcheck disable=SC2086
		gator-dump $report "${@:2}" "$1" 2>&1 | grep -v 'applies only to' | sed "s|$1|CAPTURE|g"
	done
	gator-dump export --format pprof "${@:2}" "$1" 2>/dev/null | cksum
}

# assert_packs [OPTION]...: packs in.apc, removes the folder "tree", and compares. WHOLE is the reports.
assert_packs() {
	WHOLE=$(reports in.apc "$@")
	gator-dump pack --sources "$@" in.apc
	rm -r tree in.apc
	assert_equal "$(reports in.apc.zip)" "$WHOLE"
}

entries() {
	python3 -c 'import sys, zipfile; print(*zipfile.ZipFile(sys.argv[1]).namelist(), sep="\n")' "$1"
}

@test "namesakes stay apart, with their files gone or replaced, unzipped, and packed again" {
	program tree/a first
	program tree/b second
	{ samples_in tree/a/app 'first|main' && samples_in tree/b/app 'second|main'; } | capture in
	assert_packs
	assert_contains "$WHOLE" "inner_first,app"
	assert_contains "$WHOLE" "/* in tree/a */"
	assert_contains "$WHOLE" "/* in tree/b */"

	program tree/a other
	program tree/b another
	assert_equal "$(reports in.apc.zip)" "$WHOLE"
	python3 -m zipfile -e in.apc.zip unzipped
	assert_equal "$(reports unzipped/in.apc)" "$WHOLE"
	gator-dump pack --sources -o again.zip in.apc.zip
	assert_equal "$(reports again.zip)" "$WHOLE"
	assert_equal "$(entries again.zip | sed s/^again/in/)" "$(entries in.apc.zip)"
}

@test "a recording reads the same where the system's libraries and debug files are hidden" {
	needs_perf
	unshare -rm true || skip "needs a mount namespace"
	mkdir tree moved
	cp "$ROOT/test/workloads/demo.c" tree
	cc -O2 -g -D_GNU_SOURCE -pthread -o tree/demo tree/demo.c
	ldd tree/demo | grep -o '/[^ ]*/libc.so[^ ]*' | xargs cp -t tree
	LD_LIBRARY_PATH=$PWD/tree gator-record -o in -- tree/demo 0.3
	assert_packs
	assert_contains "$WHOLE" "blur,demo"
	export -f reports
	assert_equal "$(unshare -rm bash -c '[[ ! -d /usr/lib/debug ]] || mount -t tmpfs none /usr/lib/debug &&
		reports in.apc.zip')" "$WHOLE"
}

@test "what --image, --sysroot and --source-dir supplied is packed, with or without a build id" {
	program tree/a first
	program tree/b second -Wl,--build-id=none
	{ samples_in tree/a/app 'first|main' && samples_in tree/b/app 'second|main'; } | capture in
	mkdir -p "tree/root$PWD/tree/b/.debug" tree/moved
	objcopy --only-keep-debug tree/a/app tree/symbols
	strip -o tree/renamed tree/a/app
	objcopy --only-keep-debug tree/b/app "tree/root$PWD/tree/b/.debug/app.debug"
	objcopy -S --add-gnu-debuglink "tree/root$PWD/tree/b/.debug/app.debug" tree/b/app "tree/root$PWD/tree/b/app"
	mv tree/a tree/b tree/moved
	assert_packs --image tree/renamed --image tree/symbols --sysroot tree/root --source-dir tree/moved
	assert_contains "$WHOLE" "inner_first,app"
	assert_contains "$WHOLE" "inner_second,app"
	assert_contains "$WHOLE" "/* in tree/b */"
}

@test "split DWARF is packed, whether its names are absolute, the same, or lead upwards" {
	local version unit
	for version in 4 5; do
		mkdir -p tree/{a,b,c,d}
		for unit in a b c d; do
			echo "static inline int inner_$unit(volatile int x) { return x * x; }
				int outer_$unit(int x) { return inner_$unit(x) + 1; }" >tree/$unit/unit.c
		done
		echo 'int main(void) { return 0; }' >tree/main.c
		(cd tree/a && cc -O1 -gsplit-dwarf -gdwarf-$version -c unit.c)
		(cd tree/b && cc -O1 -gsplit-dwarf -gdwarf-$version -c unit.c)
		(cd tree/c && cc -O1 -gsplit-dwarf -gdwarf-$version -c -o "$PWD/unit.o" unit.c)
		(cd tree/d && cc -O1 -gsplit-dwarf -gdwarf-$version -c -o ../c/up.o unit.c)
		cc -o tree/app tree/main.c tree/*/*.o
		samples_in tree/app 'outer_.|main' | capture in
		((version == 4)) || cp tree/app in.apc
		assert_packs
		assert_equal "$(rows .function in.apc.zip | grep inner | xargs)" "inner_a inner_b inner_c inner_d"
		gator-dump pack --sources -o again.zip in.apc.zip
		assert_equal "$(reports again.zip)" "$WHOLE"
		rm ./*.zip
	done
}

@test "a .dwp is packed beside its image" {
	needs dwp
	program tree first -gsplit-dwarf -gdwarf-4
	dwp -o tree/app.dwp tree/*.dwo
	rm tree/*.dwo
	samples_in tree/app 'first|main' | capture in
	gator-dump pack in.apc
	assert_equal "$(entries in.apc.zip | grep 'app\.dwp$')" "$(entries in.apc.zip | grep 'app$').dwp"
	rm -r tree
	run -0 gator-dump functions in.apc.zip
	[[ $output == *inner_first* ]] || assert_contains "$output" "this libdw cannot read in.apc.zip/packed-files/"
}

@test "what dwz shares is packed once" {
	needs dwz g++
	mkdir tree
	g++ -O1 -g -o tree/app "$FIXTURES/namesakes.cc"
	g++ -O2 -g -o tree/twin "$FIXTURES/namesakes.cc"
	dwz -m tree/shared.debug -M "$PWD/tree/shared.debug" tree/app tree/twin
	{ samples_in tree/app '_Z.*|main' && samples_in tree/twin main; } | capture in
	assert_packs
	assert_contains "$WHOLE" "Parser::run,app"
	assert_equal "$(entries in.apc.zip | grep -c /debug/)" 1
}

@test "a JIT map is packed, and so are the running kernel's symbols for an unfinished capture" {
	mkdir tree
	echo '7000 10 generated' >tree/perf-100.map
	echo '1 /tmp/perf-100.map:7004' | capture in
	assert_packs --image tree/perf-100.map
	assert_contains "$WHOLE" generated,perf-100.map

	local address name
	read -r address _ name < <(grep -m 1 ' T schedule$' /proc/kallsyms) || skip "needs kernel symbols"
	[[ $address == *[1-9]* ]] || skip "needs kernel addresses"
	echo "1 kernel:$(printf %x $((0x$address + 4)))" | capture killed
	sed -i "s/complete=\"yes\"/boot_id=\"$(</proc/sys/kernel/random/boot_id)\"/" killed.apc/capture-info.xml
	gator-dump pack killed.apc
	python3 -m zipfile -e killed.apc.zip elsewhere
	sed -i 's/boot_id="/&another-/' elsewhere/killed.apc/capture-info.xml
	assert_equal "$(rows .function elsewhere/killed.apc)" "$name"
}

@test "gatord's captures and converted ones are packed" {
	printf 'time_ms,task\n0,sensor\n40,idle\n' | gator-convert -o log -
	gator-dump pack log.apc
	assert_equal "$(query '.[] | select(.name == "sensor").running_ns' threads log.apc.zip)" 40000000

	needs_testdata
	local board
	for board in "$GATOR_TESTDATA"/captures/*; do
		cp -r "$board" tree
		chmod -R u+w tree
		mv tree/system.apc in.apc
		assert_packs --image tree/workload
		assert_contains "$(rows '.function, .image' in.apc.zip | grep -v +0x)" " workload"
		rm in.apc.zip
	done
}

@test "it says what it packed and what is missing, and packs sources only when asked" {
	program tree first
	program bare second -g0
	{ samples_in tree/app first && samples_in bare/app second && echo '1 /gone/lib.so:10'; } | capture in
	cp tree/app in.apc/app
	run -0 --separate-stderr gator-dump pack in.apc/
	assert_equal "$output" ""
	assert_contains "$stderr" "packed the image $PWD/bare/app"
	assert_contains "$stderr" "warning: /gone/lib.so was not found"
	assert_contains "$stderr" "warning: $PWD/bare/app has no debug information"
	assert_contains "$stderr" "the capture, 2 images, 0 debug files and 0 source files"
	assert_equal "$(entries in.apc.zip | grep -c 'app$\|main.c')" 2

	gator-dump pack --sources -o with.zip in.apc
	run -0 gator-dump pack -o without.zip with.zip
	assert_contains "$output" "packed the image with.zip/app"
	assert_contains "$output" "the source files in with.zip are left out"
	assert_equal "$(entries with.zip | grep -c main.c) $(entries without.zip | grep -c main.c)" "1 0"
}

@test "a capture cannot have other files of this machine packed" {
	mkdir tree
	echo secret >tree/key
	ln -s key tree/link.c
	echo 'int unsampled(void) { return 0; } /* secret */' >tree/unsampled.c
	printf '#line 1 "%s"\nint %s(void) { return 0; }\n' "$PWD/tree/key" main "$PWD/tree/link.c" linked \
		/proc/self/environ environment "$PWD/tree/gone.c" gone >tree/main.c
	cc -g -o tree/app tree/main.c tree/unsampled.c
	{ samples_in tree/app 'main|linked|environment|gone' && echo "1 $PWD/tree/key:0 /tmp/perf-1.map:10"; } | capture in
	ln -s ../tree/key in.apc/notes
	ln -s ../tree/key in.apc/perf-1.map
	run -0 gator-dump pack --sources in.apc
	assert_contains "$output" "$PWD/tree/key is left out, because it is not named as source code"
	assert_contains "$output" "the source file $PWD/tree/gone.c was not found"
	assert_contains "$output" "in.apc/notes is left out"
	assert_contains "$output" "0 source files"
	python3 -m zipfile -e in.apc.zip unzipped
	run -1 grep -r secret unzipped
	ln -s ../tree/key in.apc/kallsyms
	run -1 gator-dump pack -o linked.zip in.apc
	assert_contains "$output" "in.apc/kallsyms is a link"
}

@test "it overwrites nothing, and leaves nothing when it fails" {
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
	mkdir out
	echo precious >out/taken
	run -1 gator-dump pack -o out/taken in.apc
	assert_contains "$output" "out/taken already exists"
	run -1 gator-dump pack -o in.apc/in.zip in.apc
	run -1 bash -c 'ulimit -f 1; gator-dump pack -o out/large in.apc'
	assert_contains "$output" "cannot write out/large: File too large"
	assert_equal "$(ls out) $(<out/taken)" "taken precious"
	diff -r "$FIXTURES/protocol-23-v1.apc" in.apc
	gator-dump pack -o - in.apc | cat >piped
	assert_equal "$(gator-dump functions piped)" "$(gator-dump functions in.apc)"
}

@test "it leaves nothing when it is stopped" {
	local signal pid
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
	truncate -s 8G in.apc/slow
	mkdir out
	for signal in INT KILL; do
		env --default-signal gator-dump pack -o out/in.zip in.apc &
		pid=$!
		until [[ $(find out -size +0 -type f) ]]; do
			kill -0 $pid
			sleep 0.02
		done
		kill -s $signal $pid
		wait $pid || true
		[[ $signal == KILL ]] || assert_equal "$(ls out)" ""
	done
	timeout 60 sh -c 'while ls out | grep -q .; do sleep 0.02; done'
}

@test "--source still stands for --source-dir" {
	run -0 gator-dump code main --source . "$FIXTURES/protocol-23-v1.apc"
}
