#!/usr/bin/env bats
# Captures in zips that other programs made, and zips that must be refused.
# shellcheck disable=SC2154 # run sets stderr

load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$FIXTURES/release-1.0.0-recorded.apc" in.apc
	mkdir scratch
	export TMPDIR=$PWD/scratch
}

# zip_as STYLE [OUTPUT]
zip_as() {
	python3 "$ROOT/test/synthetic/zips.py" "${2:-in.zip}" in.apc "$1"
}

assert_swept() {
	assert_equal "$(find scratch -name 'gator-*')" ""
}

# assert_as_folder ZIP ARGUMENT...: the output, messages and status are the folder's, but for its name.
assert_as_folder() {
	local folder
	folder=$(gator-dump "${@:2}" in.apc 2>&1 || echo "status $?")
	assert_equal "$(gator-dump "${@:2}" "$1" 2>&1 || echo "status $?")" "${folder//in.apc/$1}"
	assert_swept
}

@test "every report reads a zip, whatever it is called" {
	local report
	zip_as plain in.bin
	for report in summary threads functions callpaths 'code main' timeline counters metrics energy log html \
		frames check 'export --format '{folded,trace-json}; do
		# shellcheck disable=SC2086
		assert_as_folder in.bin $report
	done
	cmp <(gator-dump export --format pprof in.bin) <(gator-dump export --format pprof in.apc)
	assert_equal "$(gator-dump diff in.bin in.bin vs in.bin in.apc)" "$(gator-dump diff in.apc in.apc vs in.apc in.apc)"
	assert_swept
}

@test "a folder may have been zipped in any of the usual ways" {
	local style
	for style in bare dotted nested macos windows analysed stored large_format; do
		zip_as $style $style.zip
		assert_as_folder $style.zip summary
		assert_as_folder $style.zip energy
	done
}

@test "what is wrong with a capture is said of the zip" {
	echo '<events' >in.apc/events.xml
	rm in.apc/energy/0000000000 in.apc/session.xml
	cp "$(command -v demo)" in.apc/known-stacks
	zip_as nested
	run -0 gator-dump in.zip
	assert_contains "$output" "in.zip/events.xml:"
	assert_contains "$output" "cannot read in.zip/energy/0000000000"
	assert_contains "$output" "in.zip/known-stacks is not used"
	assert_as_folder in.zip check
	assert_as_folder in.zip html
	rm in.apc/0000000000
	zip_as plain
	run -1 gator-dump ./in.zip
	assert_equal "$output" "gator-dump: ./in.zip has no data file named 0000000000"
	assert_swept
}

@test "a zip that holds no one capture, or anything that could do harm, is refused" {
	local style message
	while read -r style message; do
		zip_as "$style"
		run -1 --separate-stderr gator-dump in.zip
		assert_contains "$style: $stderr" "$message"
		assert_lacks "$stderr" scratch
		assert_equal "$output$(find . -name escaped)" ""
		assert_swept
	done <<-END
		empty in.zip holds no capture
		wrapped it holds another zip, in.apc.zip
		two in.zip holds 2 captures: runs/after.apc, runs/before.apc
		parent leads out of its folder
		windows_parent leads out of its folder
		absolute has an absolute path
		link in.zip is refused: its entry in.apc/notes is a link
		device is a special file
		repeated takes the place of another
		under_a_file takes the place of another
		long_name has too long a name
		many more than the limit of 100000 files
		huge more than the limit of 16 GiB
		dense more than the limit of 256 MiB or 200 times
		understated is larger than
		overstated cannot unzip in.zip
	END
}

@test "a zip that is damaged or cut short never gives another report in silence" {
	local expected warnings damaged
	zip_as plain
	expected=$(gator-dump threads in.apc)
	warnings=$(gator-dump threads in.apc 2>&1 >/dev/null)
	head -c -30 in.zip >cut.zip
	run -1 gator-dump threads cut.zip
	assert_contains "$output" "cannot unzip cut.zip: it is cut short"
	python3 - <<-END
		import random
		whole = open("in.zip", "rb").read()
		for seed in range(40):
		    random.seed(seed)
		    data = bytearray(whole)
		    data[random.randrange(*random.choice([(4, len(data)), (len(data) - 700, len(data))]))] ^= 1 << seed % 8
		    open(f"damaged-{seed}", "wb").write(data)
	END
	for damaged in damaged-*; do
		run --separate-stderr gator-dump threads "$damaged"
		if ((status)); then
			assert_contains "$status ${stderr_lines[0]}" "1 gator-dump: "
		elif [[ $stderr == "$warnings" ]]; then
			assert_equal "$output" "$expected"
		fi
	done
	assert_swept
}

@test "another kind of file, or a pipe, is named as such" {
	run -1 gator-dump in.apc/captured.xml
	assert_contains "$output" "it is neither a directory nor a zip"
	mkfifo pipe
	run -1 timeout 60 gator-dump pipe
	assert_contains "$output" "pipe is not a capture: it is a pipe"
}

@test "a lack of room is explained" {
	zip_as plain
	TMPDIR=$PWD/absent run -1 gator-dump in.zip
	assert_contains "$output" "cannot unzip in.zip into $PWD/absent: No such file"
	run -1 bash -c 'ulimit -f 1; gator-dump in.zip'
	assert_contains "$output" "set TMPDIR to a directory that has room"
	assert_swept
}

@test "nothing is left after a signal or a closed pipe" {
	local signal pid died
	zip_as plain
	gator-dump frames in.zip | head -n 1
	assert_swept

	# The page is larger than a pipe, so it waits there.
	mkfifo unread
	exec 8<>unread
	for signal in INT TERM HUP KILL; do
		env --default-signal gator-dump html in.zip >unread &
		pid=$!
		until compgen -G 'scratch/gator-dump-*/session.xml'; do
			kill -0 $pid
			sleep 0.02
		done
		kill -s $signal $pid
		wait $pid || died=$?
		assert_equal "$(kill -l "$died")" $signal
		[[ $signal == KILL ]] || assert_swept
	done
	timeout 60 sh -c 'while ls scratch | grep -q gator; do sleep 0.02; done'
}

@test "a report is not written over its zip" {
	zip_as plain
	cp in.zip copy
	run -1 gator-dump -o in.zip in.zip
	cmp in.zip copy
}
