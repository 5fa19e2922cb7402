#!/bin/sh
# The installed `companion` command. With sudo it acts on the table's data, as the table's user.
program=/opt/backgammon-companion/bin/companion
user=companion
[ "$(id -u)" = 0 ] || exec "$program" "$@"

# lgpio makes a FIFO in LG_WD.
export COMPANION_DATA=/var/lib/backgammon-companion LG_WD=/tmp HOME=/var/lib/backgammon-companion
as_user="setpriv --reuid=$user --regid=$(id -g "$user") --init-groups"

case "${1:-} ${2:-}" in "run "* | "club " | "club -"*)
    # What listens to the network gets no more rights than the services have.
    $as_user test -x "$PWD" || cd /
    exec $as_user "$program" "$@"
    ;;
esac

# The others keep root's right to open any file, or the caller's folder would be closed to them.
trap : INT
$as_user --securebits=+no_setuid_fixup --inh-caps=+dac_override --ambient-caps=+dac_override \
    "$program" "$@"
status=$?

# What was written into a folder of the caller's becomes theirs.
for argument; do
    path=${argument#--*=}
    if [ -e "$path" ] && [ "${SUDO_UID:-0}" != 0 ] &&
        [ "$(stat -c %u -- "$(dirname -- "$(realpath -- "$path")")")" = "$SUDO_UID" ]; then
        chown -hR --from="$user" -- "$SUDO_UID:${SUDO_GID:-}" "$path"
    fi
done
exit $status
