# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Completion for pmuring. Subcommands, flags, events and metrics all come from the tool itself.

_pmuring_offer() {
	local word

	# Not compgen -W, which would expand what a list calls an event.
	while IFS= read -r word; do
		[[ ${word,,} != "${cur,,}"* ]] || COMPREPLY+=("${1-}$word")
	done
}

# The names for the last item of a list with commas.
_pmuring_names() {
	local tool=$1 flag=$2 before=${cur%"${cur##*,}"} names=() i
	local cur=${cur##*,}

	for ((i = 2; i < cword - 1; i++)); do
		[[ ${words[i]} != --@(cpu-model|events-dir) ]] || names+=("${words[@]:i:2}")
	done
	if [[ $flag == -M ]]; then
		_pmuring_offer "$before" < <("$tool" list --metrics "${names[@]}" 2>/dev/null |
			awk '/^[^ ]/ { name = $3; sub(/[,):]+/, "", name) } /^ +=/ { print name }')
	else
		_pmuring_offer "$before" < <("$tool" list "$cur*" "${names[@]}" 2>/dev/null |
			awk '$3 != "[refused]" { print $1 }')
	fi
}

_pmuring() {
	local cur prev words cword help value i

	# shellcheck disable=SC2034 # _init_completion -s sets it
	local split
	_init_completion -s || return
	if ((cword == 1)); then
		_pmuring_offer < <("$1" --help | awk '/^  [a-z]/ { print $1 }')
		return
	fi
	for ((i = 2; i < COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[i]} == -- ]]; then
			_command_offset $((i + 1))
			return
		fi
	done

	help=$("$1" "${words[1]}" --help 2>/dev/null | sed '/^Examples/,$d')
	value=$(awk -F '  +' -v flag="$prev" '$2 ~ /^-/ {
		n = split($2, part, /,? /)
		if ((part[1] == flag || part[2] == flag) && part[n] !~ /^-/)
			print part[n]
	}' <<<"$help")
	case $value in
	*\|*) _pmuring_offer <<<"${value//|/$'\n'}" ;;
	EVENTS) _pmuring_names "$1" -e ;;
	METRICS) _pmuring_names "$1" -M ;;
	DIR) _filedir -d ;;
	FILE) _filedir ;;
	PID) _pids ;;
	?*) ;;
	*)
		if [[ $cur == -* ]]; then
			_pmuring_offer < <(sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' <<<"$help")
		elif [[ ${words[1]} == explain ]]; then
			_pmuring_names "$1" -e
		else
			_filedir
		fi
		;;
	esac
}

complete -F _pmuring pmuring
