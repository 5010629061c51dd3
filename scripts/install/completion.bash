# Completes `lockstep` in bash; and in zsh, after `autoload bashcompinit && bashcompinit`.
# Commands, options and keys come from --help, so they are those of the installed version.

_lockstep_shipped() { # KIND
  local file
  for file in "$(dirname "$(realpath "$(command -v "${COMP_WORDS[0]}")")")/../share/lockstep/$1"/*.ini; do
    basename "$file" .ini
  done
}

_lockstep() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=
  local command=("${COMP_WORDS[@]:0:2}")
  [[ ${COMP_WORDS[1]} != verify || ${COMP_WORDS[2]:-} != physics ]] || command+=(physics)
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("${COMP_WORDS[0]}" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("${command[@]}" --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p')
  else
    case $previous in
      --set)
        choices=$("${COMP_WORDS[0]}" run --help | sed -n 's/^  \([a-z]*\.[a-z_]*\) .*/\1=/p')
        compopt -o nospace 2>/dev/null
        ;;
      --machine) choices=$(_lockstep_shipped machines) ;;
      --variant) choices='aos-cpu flat-cpu flat-scalar aos-gpu flat-gpu' ;;
      --device) choices='auto gpu emulated' ;;
      run) choices=$(_lockstep_shipped cases) ;;
      bench) choices=$(_lockstep_shipped studies) ;;
      verify) choices="physics $(_lockstep_shipped studies)" ;;
      mesh) choices='info convert make' ;;
    esac
  fi
  # shellcheck disable=SC2207 # no choice has a space
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

complete -o default -F _lockstep lockstep
