# What the other files share: messages, quiet commands and locks.

say() { printf 'dev: %s\n' "$*" >&2; }
die() { say "$@"; exit 1; }

# Runs a command quietly, and shows its output only if it fails.
quietly() {
  local log status=0
  log=$(mktemp)
  "$@" >"$log" 2>&1 || status=$?
  ((status == 0)) || cat "$log" >&2
  rm -f "$log"
  return "$status"
}

# lock FOLDER: waits for any other ./dev that is making it. Held until the subshell ends.
lock() {
  mkdir -p "$(dirname "$1")"
  type -P flock >/dev/null || return 0
  exec 9>"$1.lock"
  flock 9
}
