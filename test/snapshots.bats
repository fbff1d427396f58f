#!/usr/bin/env bats
# What a snapshot holds, beside a whole capture of the same made-up events.
# shellcheck disable=SC2154 # run sets stderr

load helpers

# SNAPSHOT_SEEDS tries more.
@test "a snapshot's reports equal those of the same range of a whole capture" {
	local seed start wanted short=0
	for seed in $(seq "${SNAPSHOT_SEEDS:-12}"); do
		echo "seed $seed"
		rm -rf whole.apc snapshot.apc
		read -r start wanted < <("$GATOR_BUILD/test/synthetic/flight" "$seed")
		assert_valid snapshot.apc
		run -0 "$ROOT/test/same-range.py" "$start"
		assert_equal "$output" ""
		((start > wanted)) && short=$((short + 1)) || assert_between $((wanted - start)) 0 200000000
	done
	assert_between $short 1 $((seed / 2))
}

@test "the comparison notices a snapshot that lacks its threads' states" {
	local start
	read -r start _ < <("$GATOR_BUILD/test/synthetic/flight" 2)
	sed -i '/<thread /d' snapshot.apc/capture-info.xml
	run -0 "$ROOT/test/same-range.py" "$start"
	assert_contains "$output" "runnable_ns: the snapshot has"
}

@test "a snapshot's description that is damaged is a flaw, and no crash" {
	"$GATOR_BUILD/test/synthetic/flight" 2
	sed -i '0,/ core="[0-9]*"/s// core="4000"/' snapshot.apc/capture-info.xml
	assert_contains "$(doubt flaw text snapshot.apc)" 'core="4000"'
}
