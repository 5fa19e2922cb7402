#!/bin/sh
# Installs or upgrades Backgammon Companion on Raspberry Pi OS. Matches and settings are kept.
set -eu

usage() {
    cat <<END
usage: sudo $0 [--dry-run] [--club] [--join] [--hotspot NAME] [--uninstall] [--root FOLDER]
  --dry-run       print what would be done
  --club          also run the club's server on this machine
  --join          make this table look for a club's server on the network
  --hotspot NAME  offer this Wi-Fi network where no known one is in range
  --uninstall     remove the services, and keep their data
  --root FOLDER   put the files under a folder; install no packages and start nothing
END
}

fail() {
    echo "install.sh: $1" >&2
    exit 2
}

dry='' club='' join='' hotspot='' uninstall='' root=''
while [ $# -gt 0 ]; do
    case $1 in
    --dry-run) dry=1 ;;
    --club) club=1 ;;
    --join) join=1 ;;
    --uninstall) uninstall=1 ;;
    --hotspot | --root)
        [ -n "${2:-}" ] || fail "$1 needs a value"
        if [ "$1" = --root ]; then root=$(realpath -m "$2"); else hotspot=$2; fi
        shift
        ;;
    -h | --help) usage && exit ;;
    *) fail "unknown option $1: try --help" ;;
    esac
    shift
done
root=${root%/}
case $hotspot in *[!A-Za-z0-9\ _-]*) fail "a hotspot's name has letters, digits, spaces, - and _" ;; esac
[ ${#hotspot} -le 32 ] || fail "a hotspot's name has at most 32 characters"
[ -n "$dry$root" ] || [ "$(id -u)" = 0 ] || fail "run it with sudo"

name=backgammon-companion
here=$(cd "$(dirname "$0")" && pwd)
venv=$root/opt/$name
data=$root/var/lib/$name
units=$root/etc/systemd/system
club_name=backgammon-club
[ ! -e "$units/$club_name.service" ] || club=1 # an upgrade keeps it
users=$root/etc/sysusers.d/$name.conf
modules=$root/etc/modules-load.d/$name.conf
network=$root/etc/NetworkManager/system-connections/$name.nmconnection
command=$root/usr/local/bin/companion
boot=$root/boot/firmware/config.txt
python=${PYTHON:-/usr/bin/python3}
reboot=''

run() {
    if [ -n "$dry" ]; then echo "would run: $*"; else "$@"; fi
}

# What concerns the running system, which a scratch root does not have.
live() {
    [ -n "$root" ] || run "$@"
}

# write MODE FILE, from standard input.
write() {
    if [ -n "$dry" ]; then echo "would write: $2"; else install -D -m "$1" /dev/stdin "$2"; fi
}

secret() {
    "$python" -c 'import secrets, sys
print("".join(secrets.choice(sys.argv[1]) for _ in range(int(sys.argv[2]))))' "$1" "$2"
}

remove_service() {
    for unit in $name.service $club_name.service; do
        [ ! -e "$units/$unit" ] || live systemctl stop "$unit"
        run rm -f "$units/$unit" "$units/multi-user.target.wants/$unit"
    done
    run rm -rf "$venv" "$users" "$modules" "$network" "$command"
    live systemctl daemon-reload
    ! command -v nmcli >/dev/null || live nmcli connection reload
    echo "Matches and settings stay in $data"
}

install_program() {
    live apt-get update -q
    live apt-get install -qy --no-install-recommends \
        python3-venv python3-picamera2 python3-lgpio python3-rpi-lgpio python3-spidev gnubg
    run "$python" -m venv --system-site-packages "$venv"
    # A newer numpy than the system's breaks picamera2.
    numpy=$("$python" -c 'import numpy; print("numpy==" + numpy.__version__)' 2>/dev/null || true)
    run "$venv/bin/python" -m pip install -q --prefer-binary "$here/.." ${numpy:+"$numpy"}
    write 755 "$command" <<END
#!/bin/sh
# With sudo, commands act on the table's own data, as its own user.
if [ "\$(id -u)" = 0 ]; then
    exec runuser -u companion -- env LG_WD=/tmp COMPANION_DATA=/var/lib/$name /opt/$name/bin/companion "\$@"
fi
exec /opt/$name/bin/companion "\$@"
END
}

add_user() {
    {
        echo "u companion - \"Backgammon Companion\" /var/lib/$name"
        # A missing group would stop the unit.
        for group in video gpio i2c spi; do printf 'g %s -\nm companion %s\n' $group $group; done
    } | write 644 "$users"
    run systemd-sysusers --root="${root:-/}" $name.conf
}

add_data() {
    run install -d -m 750 "$data"
    [ -e "$data/settings.toml" ] || write 640 "$data/settings.toml" <"$here/settings.toml"
    [ -e "$data/pin" ] || secret 0123456789 6 | write 600 "$data/pin"
    [ -z "$club" ] || [ -e "$data/club-pin" ] || secret 0123456789 6 | write 600 "$data/club-pin"
    [ -z "$join" ] || join_club "$data/settings.toml"
    live chown -R companion: "$data"
}

# An address that is in the settings already is left alone.
join_club() {
    if grep -qsi '^ *server *=' "$1"; then
        return
    elif grep -qsi '^ *\[club]' "$1"; then
        run sed -i '/^ *\[club]/Ia server = "auto"' "$1"
    else
        # shellcheck disable=SC2016 # the inner shell expands it
        run sh -c 'printf "\n[club]\nserver = \"auto\"\n" >>"$0"' "$1"
    fi
}

switch_buses_on() {
    echo i2c-dev | write 644 "$modules"
    if [ ! -e "$boot" ]; then
        echo "There is no $boot: switch I2C on yourself."
    elif ! grep -qx "# $name" "$boot"; then
        reboot=1
        # shellcheck disable=SC2016 # the inner shell expands them
        run sh -c 'printf "%s\n" "" "$1" "[all]" "$2" dtparam=spi=on >>"$0"' \
            "$boot" "# $name" dtparam=i2c_arm=on,i2c_arm_baudrate=400000
    fi
}

add_hotspot() {
    password=$(sed -n 's/^psk=//p' "$network" 2>/dev/null || true)
    password=${password:-$(secret abcdefghjkmnpqrstuvwxyz23456789 10)}
    write 600 "$network" <<END
[connection]
id=$name
type=wifi
autoconnect-priority=-100

[wifi]
mode=ap
band=bg
ssid=$hotspot

[wifi-security]
key-mgmt=wpa-psk
proto=rsn
psk=$password

[ipv4]
method=shared

[ipv6]
method=disabled
END
    live nmcli connection reload
    [ -n "$dry" ] || echo "Wi-Fi network: $hotspot, password $password"
}

start_service() {
    write 644 "$units/$1.service" <"$here/$1.service"
    run systemctl --root="${root:-/}" --quiet enable "$1.service"
    live systemctl daemon-reload
    live systemctl restart --no-block "$1"
}

if [ -n "$uninstall" ]; then
    remove_service
    exit
fi
umask 022
install_program
add_user
add_data
switch_buses_on
[ -z "$hotspot" ] || add_hotspot
start_service $name
[ -z "$club" ] || start_service $club_name
[ -n "$dry" ] || echo "The director's PIN is $(cat "$data/pin"). Press PAUSE for the page's QR code."
[ -n "$dry" ] || [ -z "$club" ] || echo "The club is on port 8090, with PIN $(cat "$data/club-pin")."
[ -z "$reboot" ] || echo "Reboot once, so that the display's bus comes on."
