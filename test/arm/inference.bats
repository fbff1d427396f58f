#!/usr/bin/env bats
# The rules that are inferred from 32-bit instructions, against those that the compiler wrote down.

load ../helpers

# places PROGRAM: every instruction, and every return address.
places() {
	arm-linux-gnueabihf-objdump -d "$1" | awk -F'\t' '
		!/^ *[0-9a-f]+:\t/ || $3 ~ /^(\.|nop)/ { follows_call = 0; next }
		{
			address = $1
			gsub(/[ :]/, "", address)
			print address, "i"
			last = index("0123456789abcdef", substr(address, length(address)))
			if (follows_call)
				print substr(address, 1, length(address) - 1) \
					substr("0123456789abcdef", last + was_thumb, 1), "r"
			follows_call = $3 ~ /^blx?$/
			was_thumb = $2 ~ /^.... /
		}'
}

@test "at 99% of the places in real code, the inferred rule is the compiler's" {
	local flags right unknown wrong
	for flags in '-O2 -mthumb' '-Os -mthumb -fstack-protector-strong' '-O2 -marm'; do
		# shellcheck disable=SC2086
		arm-linux-gnueabihf-gcc $flags -g -shared -fPIC -D_GNU_SOURCE -I"$ROOT/common" -o library \
			"$ROOT"/common/{util/{number,text,file},perf/*,cli/table}.c
		read -r right unknown wrong < <(places library | "$GATOR_BUILD/test/arm/check-inference" library)
		assert_between "$right" 4000 1000000
		assert_between $((100 * (unknown + wrong))) 0 "$right"
	done
}
