# shellcheck shell=bash
# step TITLE COMMAND... runs the command, and says how long it took.
step() {
  local title=$1 start=$SECONDS
  shift
  "$@"
  echo "== $title: $((SECONDS - start)) s"
}
