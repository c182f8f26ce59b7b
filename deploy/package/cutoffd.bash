# shellcheck shell=bash
# Commands and options come from --help, so they cannot go stale. Anything else is a file.
_cutoffd() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n '/^Subcommands/I,$s/^  \([a-z]*\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -o -- '--[a-z-]*' | sort -u)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _cutoffd cutoffd
