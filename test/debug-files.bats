#!/usr/bin/env bats
# Debug information that is split, shared, compressed or on a server; and saying why it is missing.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load names

# build [FLAG]...: WHOLE is then what its functions are, by its ordinary debug information.
build() {
	needs g++
	cp "$FIXTURES/namesakes.cc" .
	g++ -O1 -g -o app "$PWD/namesakes.cc"
	samples_in app '_Z.*' >samples
	capture app <samples
	WHOLE=$(described)
	assert_contains "$WHOLE" "Parser::run 1 $PWD/namesakes.cc 10"
	if (($#)); then
		g++ -O1 -g "$@" -c -o app.o "$PWD/namesakes.cc"
		g++ "$@" -o app app.o
		capture app <samples
	fi
}

described() {
	rows '.function, .self, .file, .line' "$@" app.apc
}

# assert_explained TEXT [OPTION]...: `code` and the page give that as the reason.
assert_explained() {
	assert_contains "$(gator-dump code work "${@:2}" app.apc 2>/dev/null)" "$1"
	assert_contains "$(gator-dump html "${@:2}" app.apc 2>/dev/null | grep -o '"noSource":"[^"]*')" "$1"
}

# Leaves the image stripped, and its debug file and the one that it shares in served/.
share_with_dwz() {
	needs dwz
	mkdir served
	g++ -O1 -g -Dmain=other -shared -fPIC -o twin "$PWD/namesakes.cc"
	dwz -m served/shared.debug -M "$1" app twin
	objcopy --only-keep-debug app served/app.debug
	strip app
}

serve() {
	needs debuginfod
	local attempt port
	for attempt in 1 2 3 4 5; do
		port=$((20000 + RANDOM % 10000))
		debuginfod -p $port -d ":memory:" -t 0 -g 0 -c 1 -F "$PWD/served" >server.log 2>&1 3>&- &
		SERVER=$!
		disown
		export DEBUGINFOD_URLS=http://127.0.0.1:$port DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
		await_server "$@" && return
	done
	fail "debuginfod did not start in $attempt attempts" "$(<server.log)"
}

# await_server FILE...: until it has them all. A client remembers a miss, so each try has its own cache.
await_server() {
	local file try=0
	for file; do
		until DEBUGINFOD_CACHE_PATH=$PWD/probe-$((try++)) debuginfod-find debuginfo "$(build_id "$file")" &>/dev/null; do
			kill -0 "$SERVER" 2>/dev/null && ((try < 300)) || return 1
			sleep 0.1
		done
	done
}

teardown() {
	[[ -z ${SERVER:-} ]] || kill -KILL "$SERVER"
}

@test "split DWARF is read where it was built or beside the image, in versions 4 and 5" {
	local version
	for version in 4 5; do
		build -gsplit-dwarf -gdwarf-$version
		assert_equal "$(described)" "$WHOLE"
	done
	mv app app.dwo app.apc
	assert_equal "$(described)" "$WHOLE"
}

@test "a .dwo that is missing, or a FIFO, is named, and the lines remain" {
	build -gsplit-dwarf
	rm app.dwo
	run -0 --separate-stderr described
	assert_contains "$stderr" "its split DWARF file $PWD/app.dwo is missing"
	assert_lacks "$output" Parser::run
	assert_contains "$(gator-dump code work app.apc)" "Parser().run();"
	mkfifo app.dwo
	run -0 timeout 60 gator-dump functions app.apc
	assert_contains "$output" "app.dwo is missing"
}

@test "a .dwp is read if libdw can, and otherwise named" {
	needs dwp pkg-config
	build -gsplit-dwarf -gdwarf-4
	dwp -o app.dwp app.dwo
	rm app.dwo
	run -0 --separate-stderr described
	if pkg-config --atleast-version 0.191 libdw; then
		assert_equal "$output" "$WHOLE"
	else
		assert_contains "$stderr" "this libdw cannot read $PWD/app.dwp"
	fi
}

@test "zstd is read if libelf can, and otherwise named, with a remedy that works" {
	needs pkg-config
	build
	objcopy --compress-debug-sections=zstd app || skip "needs an objcopy that knows zstd"
	if pkg-config --atleast-version 0.189 libelf; then
		assert_equal "$(described)" "$WHOLE"
	else
		assert_explained "it is compressed with zstd"
		assert_contains "$(described 2>&1)" "it is compressed with zstd"
	fi
	objcopy --decompress-debug-sections app plain
	assert_equal "$(described --image plain)" "$WHOLE"
}

@test "what dwz shares is found under a sysroot, and refused from another build" {
	build
	share_with_dwz /usr/lib/debug/.dwz/shared.debug
	local id debug=root/usr/lib/debug
	id=$(build_id app)
	mkdir -p "$debug/.build-id/${id:0:2}" $debug/.dwz
	cp served/app.debug "$debug/.build-id/${id:0:2}/${id:2}.debug"
	cp twin $debug/.dwz/shared.debug
	run -0 --separate-stderr described --sysroot root
	assert_contains "$stderr" "a part of it is in /usr/lib/debug/.dwz/shared.debug, which was not found"
	assert_lacks "$output" Parser::run

	assert_equal "$(described --sysroot root --image served/shared.debug 2>&1)" "$WHOLE"
	cp served/shared.debug $debug/.dwz
	assert_equal "$(described --sysroot root 2>&1)" "$WHOLE"
}

@test "a relative link to it counts from where the debug file really is" {
	build
	share_with_dwz ../.dwz/shared.debug
	mkdir -p debug/bin debug/.dwz
	mv served/app.debug debug/bin
	mv served/shared.debug debug/.dwz
	ln -s debug/bin/app.debug link
	assert_equal "$(described --image link 2>&1)" "$WHOLE"
}

@test "debuginfod supplies the image, its debug files and its source, but only when it is named" {
	grep -q HAVE_DEBUGINFOD "$GATOR_BUILD/config.mk" || skip "built without libdebuginfod"
	build
	share_with_dwz /nowhere/shared.debug
	mv app served
	serve served/app.debug served/shared.debug
	until DEBUGINFOD_CACHE_PATH=$PWD/probe-$RANDOM debuginfod-find executable "$(build_id served/app)"; do
		kill -0 "$SERVER"
	done
	assert_lacks "$(DEBUGINFOD_URLS='' described)" work
	[[ ! -e cache ]]
	assert_equal "$(described 2>&1)" "$WHOLE"

	# The server reads the source from where it was compiled, which is where we would look first.
	debuginfod-find source "$(build_id served/app)" "$PWD/namesakes.cc"
	rm namesakes.cc
	assert_contains "$(gator-dump code work app.apc)" "Printer().run();"
	assert_contains "$(DEBUGINFOD_URLS='' gator-dump code work --image served/app --image served/app.debug app.apc)" \
		"No source available for $PWD/namesakes.cc"

	gator-dump pack --sources app.apc
	unset DEBUGINFOD_URLS
	assert_equal "$(rows '.function, .self, .file, .line' app.apc.zip 2>&1)" "$WHOLE"
	assert_contains "$(gator-dump code work app.apc.zip)" "Printer().run();"
}

@test "libdebuginfod is not loaded unless a server is named" {
	assert_lacks "$(LD_DEBUG=files gator-dump functions "$FIXTURES/protocol-23-v1.apc" 2>&1)" libdebuginfod
}

@test "missing source and disassembly are explained" {
	build
	assert_explained "--parse-debug-info yes turns it on" --parse-debug-info no
	strip --strip-debug app
	assert_explained "$PWD/app has no debug information; build it with -g"
	run -0 --separate-stderr gator-dump code work --format csv app.apc
	assert_contains "$stderr" "no source for work(): $PWD/app has no debug information"

	printf '1 %s\n' kernel:1004 /tmp/perf-100.map:7000 /gone/app:10 | capture other
	echo '1000 t show' >other.apc/kallsyms
	assert_contains "$(gator-dump code show other.apc)" $'No disassembly available\n(only the names of the kernel'
	assert_contains "$(gator-dump code perf-100.map+0x7000 other.apc)" "(generated code is in no file"
	assert_contains "$(gator-dump code app+0x10 other.apc)" "(/gone/app was not found; supply it with --image"
}

@test "damage to the unwind table, the PLT or the debug information loses no sample" {
	build
	instructions app | awk -v path="$PWD/app" '{ print 1, path ":" $1 }' | capture app
	objcopy --strip-symbol main --strip-symbol _start app whole
	local total seed
	total=$(query 'map(.self) | add' functions app.apc)
	readelf -SW whole | sed 's/\[ */[/' | awk '$2 ~ /^\.(eh_frame|plt|rela|debug_(info|abbrev|line))/ { print $5, $6 }' >sections
	python3 - <<-EOF
		import random
		whole = open("whole", "rb").read()
		for seed in range(12):
		    random.seed(seed)
		    data = bytearray(whole)
		    for start, size in ([int(n, 16) for n in line.split()] for line in open("sections")):
		        for _ in range(random.randrange(4)):
		            data[start + random.randrange(size)] = random.randrange(256)
		    open(f"damaged-{seed}", "wb").write(data)
	EOF
	for seed in {0..11}; do
		timeout 60 gator-dump export --format folded --image "damaged-$seed" app.apc >stacks
		assert_equal "$(awk '{ sum += $NF } END { print sum }' stacks)" "$total"
	done
}
