# For the tests of names: captures with samples at chosen instructions, and what binutils say of those.
# shellcheck disable=SC2016 # jq and awk expand their own variables

# Only GNU awk has a function for this.
AWK_HEX='function hex(text,    i, value) {
	gsub(/^0x|[^0-9a-f]/, "", text)
	for (i = 1; i <= length(text); i++)
		value = 16 * value + index("0123456789abcdef", substr(text, i, 1)) - 1
	return value
}'

# capture NAME: makes NAME.apc of the lines that synthetic/samples.py takes.
capture() {
	python3 "$ROOT/test/synthetic/samples.py" "$1.apc"
}

# instructions PROGRAM [OBJDUMP-OPTION]...: "offset address label mnemonic" for each, as objdump has them.
# TOOLS is the prefix of a cross toolchain.
instructions() {
	"${TOOLS:-}objdump" -d -F --no-show-raw-insn "${@:2}" "$1" | awk "$AWK_HEX"'
		/^[0-9a-f]+ </ { label = substr($2, 2, length($2) - 2); base = hex($1) - hex($5) }
		/^ *[0-9a-f]+:\t/ { printf "%x %x %s %s\n", hex($1) - base, hex($1), label, $2 }'
}

# samples_in PROGRAM LABEL-PATTERN [COUNT]: a line for each instruction of those functions, less padding.
samples_in() {
	instructions "$1" -j .text |
		awk -v path="$PWD/$1" -v wanted="^($2)\$" -v count="${3:-1}" '
			$3 ~ wanted && $4 !~ /^(nop|xchg|cs|data16|int3)/ { print count, path ":" $1 }'
}

# rows JQ-FIELDS [OPTION]... CAPTURE: those fields of each function, in order of text.
rows() {
	query "map([$1] | map(tostring) | join(\" \")) | sort[]" functions "${@:2}"
}

# labels [OPTION]... CAPTURE: the functions as the text report shows them, in order of text.
labels() {
	gator-dump functions "$@" |
		awk 'NR == 1 { column = index($0, "FUNCTION"); next } { print substr($0, column) }' | LC_ALL=C sort
}

build_id() {
	readelf -n "$1" 2>/dev/null | awk '/Build ID/ { print $3 }'
}
