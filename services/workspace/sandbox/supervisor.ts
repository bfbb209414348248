/** Inside the sandbox, the file in which the supervisor writes how many processes were left. */
export const REPORT = "/run/rauf/report";

/**
 * The shell script that is the sandbox's first process, with the command as its arguments. When it
 * ends, the kernel kills everything else. So it outlasts a signal, which is for the command, and
 * gives whatever the command left running two seconds to end. `socat` is the way to the proxy.
 */
export function supervisor(preparation = ""): string {
  return `trap : INT TERM
exec 3>&2 2>/dev/null
${preparation}
echo 0 > ${REPORT}
(exec "$@" 2>&3 3>&-)
code=$?
others() {
  for stat in /proc/[0-9]*/stat; do
    read -r pid name state rest < "$stat" || continue
    case "$pid $name $state" in "1 "* | *" (socat) "* | *" Z") ;; *) left="$left $pid" ;; esac
  done
}
left=; others; set -- $left
echo $# > ${REPORT}
kill $left
tries=0
while [ -n "$left" ] && [ $((tries += 1)) -le 40 ]; do sleep 0.05; left=; others; done
exit $code`;
}
