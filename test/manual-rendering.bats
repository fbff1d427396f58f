#!/usr/bin/env bats
# On a macro line, mdoc takes a word such as "No" or "In" for a macro and does not print it.
# mandoc's lint has no complaint about that. Write "\&No" to keep the word.

load helpers

# Prints the lines that lose a word. The manual has no use for Ad, An, At and In as arguments, and
# No is of use only after text in another font. Nd's arguments and quoted ones are not parsed.
swallowed_words() {
	sed -E '/^\.[A-Z]/!s/.*//; s/^\.Nd .*//; s/"[^"]*"/quoted/g' "$1" |
		grep -nE ' (Ad|An|At|In)( |$)|[. ](D1|Dl|Dq|Em|It|Li|Pq|Ql|Sh|Sq|Ss|Sy|Ta) No( |$)| No$' ||
		true
}

@test "a word that mdoc would swallow is noticed, and a real macro is not" {
	cat >page <<-'END'
		.Ql No source available
		.It Fault Ta No answer
		.Ss In a container
		.It Yes or No
		.It \&No probe
		.It Li 1 No to Li 7
		.Ql "No source available"
		.Nd An overview
		No macro is called In a line of text.
	END
	assert_equal "$(swallowed_words page | cut -d: -f1 | xargs)" "1 2 3 4"
}

@test "no page loses a word to a macro of the same name" {
	local page found
	for page in "$ROOT"/man/*.[157]; do
		[[ -f $page ]] || fail "there are no man pages"
		found=$(swallowed_words "$page")
		[[ -z $found ]] || fail "${page##*/} loses a word:" "$found"
	done
}
