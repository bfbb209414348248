import type { Output } from "../frame/output.ts";
import type { Args } from "../frame/verb.ts";
import type * as verbs from "../verbs/settings.ts";

// Each script asks `rauf complete`, so it never goes stale, and offers files when that offers nothing.
const SCRIPTS = {
  bash: `_rauf() {
  local IFS=$'\\n'
  COMPREPLY=($(rauf complete -- "\${COMP_LINE:0:COMP_POINT}" 2>/dev/null))
}
complete -o default -F _rauf rauf`,
  zsh: `_rauf() {
  local -a offers
  offers=(\${(f)"$(rauf complete -- "\${words[1,CURRENT]}" 2>/dev/null)"})
  if (( $#offers )); then compadd -a offers; else _files; fi
}
compdef _rauf rauf`,
  fish: `function __rauf_complete
  set -l offers (rauf complete -- (commandline -cp | string collect) 2>/dev/null)
  if set -q offers[1]
    printf '%s\\n' $offers
  else
    __fish_complete_path (commandline -ct)
  end
end
complete -c rauf -f -a '(__rauf_complete)'`,
};

export default function completion({ shell }: Args<typeof verbs.completion>, out: Output): number {
  out.print(SCRIPTS[shell]);
  return 0;
}
