#!/usr/bin/env bats
# The page can be worked by mouse and by keyboard.

load helpers

demo_page() {
	needs_perf
	[[ -d $BATS_FILE_TMPDIR/demo.apc ]] || gator-record -o "$BATS_FILE_TMPDIR/demo" -- demo
	page "$BATS_FILE_TMPDIR/demo.apc"
}

@test "the mouse zooms, pans, selects and reads off values" {
	board_page
	browse mouse
}

@test "the keyboard zooms, pans, selects, filters and searches" {
	board_page
	browse keyboard
}

@test "the charts draw the times that the tables give" {
	board_page
	browse columns
}

@test "zoom reaches 1 ms, and 1 us with high resolution" {
	board_page --high-resolution=no
	assert_equal "$(browse deepestZoom)" 'Showing 1.000 ms'
	page --high-resolution board.apc
	assert_equal "$(browse deepestZoom)" 'Showing 1.000 µs'
}

@test "a fragment that makes no sense is ignored" {
	board_page
	browse badFragments
}

@test "processes fold, and the list of threads filters" {
	demo_page
	browse processes
}

@test "call paths fold, search, zoom and invert" {
	demo_page
	browse callPaths
}

@test "functions sort, their code links source to instructions, and Back returns" {
	demo_page
	browse functionsAndCode
}
