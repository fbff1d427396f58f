#!/usr/bin/env bats
# The direction of includes, as gator-design(7) gives it.

load helpers

# Each may include only from itself and from those before it.
LAYERS=(
	common/{util,cli,xml,elf,catalogue,machine,capture,perf,unwind,apc,target}
	cmd/gator-dump/{symbols,analysis}
)

# includes_in FOLDER: the folders that its files include from, as their includes spell them.
includes_in() {
	grep -rhoP '^#include "\K(gator-dump/)?[^"/]*(?=/)' "$ROOT/$1" | sort -u
}

@test "each folder includes only from the layers below it" {
	local layer folder below=" "
	for layer in "${LAYERS[@]}"; do
		below+="${layer#*/} "
		assert_some "$(includes_in "$layer")"
		for folder in $(includes_in "$layer"); do
			[[ $below == *" $folder "* ]] || fail "$layer includes from $folder"
		done
	done
}

@test "every folder of the library is a layer" {
	local header
	for header in "$ROOT"/common/*/*.h; do
		header=${header#"$ROOT"/}
		assert_contains " ${LAYERS[*]} " " ${header%/*} "
	done
}

@test "the analysis includes no options, file format or output" {
	assert_equal "$(includes_in cmd/gator-dump/analysis | xargs)" \
		"capture gator-dump/analysis gator-dump/symbols util"
}
