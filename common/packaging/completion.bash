# Bash completion for all five commands. Options come from --help and events from gator-events, so
# neither can fall out of date.

# Bash splits words at : and =, which event names and options hold. Fills `words` with whole ones.
_gator_rejoin() {
	local piece joined=
	words=()
	for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
		if [[ $piece == [:=] || $joined ]]; then
			words[-1]+=$piece
		else
			words+=("$piece")
		fi
		joined=
		[[ $piece != [:=] ]] || joined=yes
	done
}

# Prints the first column of a table of gator-events, for the target and files named so far.
_gator_catalogue() {
	local i same=()
	for ((i = 1; i < ${#words[@]} - 2; i++)); do
		case ${words[i]} in
		--target | -e | -E | --events-xml | --append-events-xml) same+=("${words[@]:i:2}") ;;
		esac
	done
	gator-events "$@" --format csv "${same[@]}" 2>/dev/null | sed '1d; s/,.*//' | sort -u
}

# Prints what may follow an option, and fails if that is a file or free text.
_gator_values() {
	case $1 in
	gator-mkconfig,-[ar] | *,--add | *,--remove | *,--sample | gator-events,show)
		[[ " ${words[*]} " == *' --target '* ]] || _gator_catalogue list --all
		_gator_catalogue list
		;;
	gator-record,-C | *,--counters) _gator_catalogue list ;;
	*,--by-function) _gator_catalogue list && _gator_catalogue metrics ;;
	*,--metric) _gator_catalogue metrics --all ;;
	*,--target) gator-events targets --format csv | sed '1d; s/,.*//' ;;
	gator-convert,--format)
		"${words[0]}" --format '' 2>&1 | sed -n 's/.* is not one of //p' | tr -d , | tr ' ' '\n'
		;;
	*,--format)
		[[ " ${words[*]} " == *' export '* ]] && printf '%s\n' folded pprof trace-json && return
		[[ " ${words[*]} " != *' diff '* ]] || echo markdown
		[[ " ${words[*]} " == *' top '* ]] || echo csv
		printf '%s\n' text json
		;;
	gator-record,-r | *,--sample-rate) printf '%s\n' none low normal high ;;
	gator-record,-b | *,--buffer-mode) printf '%s\n' streaming small medium large ;;
	*,--period-per) printf '%s\n' core thread ;;
	*,--unwind) printf '%s\n' auto fp tables ;;
	*,--energy) printf '%s\n' none energy_probe ni-daq ;;
	*,--unit) printf '%s\n' s ms us ns ps ;;
	*,--decimal-mark) printf '%s\n' point comma ;;
	*) "${words[0]}" --help | grep -qE -- " ${1#*,}(, --[a-z-]+)? yes\|no" && printf '%s\n' yes no ;;
	esac 2>/dev/null
}

# Whether the word at hand can be the first operand, which names a report or an action.
_gator_is_first_operand() {
	local word help awaits_value=
	[[ ${words[-1]} != -* ]] && help=$("${words[0]}" --help 2>/dev/null) || return 1
	for word in "${words[@]:1:${#words[@]}-2}"; do
		[[ $awaits_value ]] && awaits_value= && continue
		[[ $word =~ ^-[-a-z0-9A-Z]+(=|$) ]] || return 1
		[[ $word != *=* && $help =~ \ $word(, --[a-z-]+)?\ ([A-Z]|yes) ]] && awaits_value=yes
	done
	[[ ! $awaits_value ]]
}

_gator_candidates() {
	local command=${words[0]##*/} previous=$1 current=$2
	if [[ $current == -* ]]; then
		"${words[0]}" --help | sed '/^Examples:/,$d' | grep -oE -- '--[a-z][a-z-]+' | sort -u
	elif ! _gator_values "$command,$previous" && _gator_is_first_operand; then
		"${words[0]}" --help | sed -nE '/^(Reports|Actions):/,/^$/s/^  ([a-z]+).*/\1/p'
		[[ $command != gator-dump ]] || compgen -o plusdirs -f -X '!*.zip' -- "$current"
	fi
}

# Candidates are never passed through compgen -W, which would expand what an events file holds.
_gator_complete() {
	local words candidate
	_gator_rejoin
	local current=${words[-1]} previous=${words[-2]} listed=
	COMPREPLY=()
	[[ " ${words[*]:0:${#words[@]}-1} " != *' -- '* ]] || return 0
	if [[ $current == --*=* ]]; then
		previous=${current%%=*} current=${current#*=}
	fi
	if [[ $current == *,* ]]; then
		listed=${current%,*}, current=${current##*,}
	fi

	# Bash replaces only what follows the last colon.
	local typed=$listed$current kept=
	[[ $typed != *:* || $COMP_WORDBREAKS != *:* ]] || kept=${typed%:*}:
	while IFS= read -r candidate; do
		[[ ${candidate,,} == "${current,,}"* ]] || continue
		candidate=$listed$candidate
		printf -v candidate %q "${candidate:${#kept}}"
		COMPREPLY+=("${candidate//\\,/,}")
	done < <(_gator_candidates "$previous" "$current" | sort -u)
}

complete -o default -F _gator_complete gator-record gator-events gator-mkconfig gator-dump gator-convert
