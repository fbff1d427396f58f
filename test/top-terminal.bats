#!/usr/bin/env bats
# gator-dump top in a real terminal, which is tmux. The story is in test/synthetic/growing.py.
# shellcheck disable=SC2016 # the shell in the terminal expands its own variables

load helpers
load top

terminal() {
	tmux -S tmux "$@" 3>&- 9<&-
}

screen() {
	terminal capture-pane -p
}

shows() {
	screen | grep -qE -- "$1"
}

# The terminal's modes, and whether it is on its second screen and shows its cursor.
state() {
	stty -g -F "$(terminal display -p '#{pane_tty}')"
	terminal display -p '#{alternate_on} #{cursor_flag}'
}

is_restored() {
	[[ $(state) == "$USUAL" ]]
}

# start_top [WORDS]: with six seconds written, in a shell that would not mend the terminal itself.
# The words go before the command. Sets TOP.
start_top() {
	needs tmux
	begin_story && take_lock
	append 1 13
	terminal -f /dev/null new-session -d -x 80 -y 24 'ulimit -c 0; PS1="ready> " exec dash -i'
	eventually shows '^ready>'
	USUAL=$(state)
	terminal send-keys "${1:-} sh -c 'echo \$\$ >pid; exec gator-dump top in.apc'" Enter
	eventually shows '0:03 to 0:06'
	TOP=$(<pid)
}

assert_status() {
	eventually is_gone "$TOP"
	terminal send-keys 'echo "status=$?"' Enter
	eventually shows "status=$1\$"
}

@test "it fits 80 by 24, redraws in place, and leaves its last picture when the capture ends" {
	start_top
	eventually shows 'Power: Channel 0'
	assert_equal "$(screen | head -n 1 | tr -s ' ')" "in.apc 0:03 to 0:06 load 1.17 35 samples 0 lost q quits"
	shows '^ +10 +10 +spinner +100\.0% '
	shows '^ +20 +20 +late\\x1b\[31m'
	shows ' two_fifths$'
	assert_lacks "$(terminal capture-pane -pe)" $'\e'
	terminal pipe-pane 'cat >sent'
	append 14 15
	eventually shows '^in.apc  0:04 to 0:07'
	assert_equal "$(screen | grep -c '^in.apc')" 1
	eventually test -s sent
	assert_between "$(wc -c <sent)" 1 400
	append 16 17
	end_capture
	assert_status 0
	is_restored
	assert_contains "$(terminal capture-pane -p -S -10)" "0:05.25 to 0:08.25 (end)"
}

fits_40_by_10() {
	shows '^in.apc .{31}~$' && shows ' spinner ' && [[ ! $(screen | awk 'length > 39') ]]
}

@test "it follows a resize, down to one cell and up again" {
	start_top
	terminal resize-window -x 40 -y 10
	eventually fits_40_by_10
	terminal resize-window -x 1 -y 1
	eventually shows '^~$'
	terminal resize-window -x 120 -y 40
	eventually shows '^in.apc .{105}q quits$'
}

@test "q restores the terminal" {
	start_top
	[[ $(state) != "$USUAL" ]]
	terminal send-keys q
	assert_status 0
	is_restored
	assert_lacks "$(screen)" spinner
}

@test "a signal restores the terminal, and is what it dies of" {
	local signal
	for signal in INT TERM HUP QUIT; do
		mkdir "$BATS_TEST_TMPDIR/$signal" && cd "$BATS_TEST_TMPDIR/$signal"
		start_top 'env --default-signal'
		kill -"$signal" "$TOP"
		assert_status $((128 + $(kill -l "$signal")))
		is_restored
		terminal kill-server
	done
}

@test "Ctrl-Z restores the terminal, and fg takes it again" {
	start_top 'env --default-signal'
	terminal send-keys C-z
	eventually shows Stopped
	is_restored
	append 14 15
	terminal send-keys fg Enter
	eventually shows '0:04 to 0:07.*q quits'
	terminal send-keys q
	assert_status 0
	is_restored
}

@test "the recorder's death is told on the restored terminal" {
	start_top
	drop_lock
	assert_status 1
	is_restored
	shows 'the recorder has died'
}

@test "a serial console that has no size is taken to be 80 by 24, and needs no keyboard" {
	start_top 'stty rows 0 cols 0; </dev/null TERM=vt100 env --default-signal -u COLUMNS -u LINES'
	eventually shows '^ +0 \[s{27}\] 100% '
	assert_lacks "$(screen)" "q quits"
	terminal send-keys C-c
	assert_status 130
	is_restored
}

@test "a dumb terminal gets blocks, and no escape sequences" {
	start_top TERM=dumb
	terminal pipe-pane 'cat >sent'
	append 14 15
	eventually grep -q 'Power: Channel 0' sent
	assert_contains "$(<sent)" "0:04 to 0:07"
	assert_lacks "$(<sent)" $'\e'
	terminal send-keys q
	assert_status 0
	is_restored
}
