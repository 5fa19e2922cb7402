#!/bin/sh
# Installs or upgrades Backgammon Companion on Raspberry Pi OS. Matches and settings are kept.
# Each version gets a folder of its own, so the old one goes on working unless the new one starts.
set -eu

usage() {
    cat <<END
usage: sudo $0 [--dry-run] [--club] [--join] [--hotspot NAME] [--country CODE]
       [--uninstall] [--root FOLDER]
  --dry-run       print what would be done
  --club          also run the club's server on this machine
  --join          make this table look for a club's server on the network
  --hotspot NAME  offer this Wi-Fi network where no known one is in range
  --country CODE  set the Wi-Fi country, as GB: a Pi's Wi-Fi is off until it has one
  --uninstall     remove the services, and keep their data
  --root FOLDER   put the files under a folder; install no packages and start nothing
END
}

fail() {
    echo "install.sh: $1" >&2
    exit 2
}

dry='' club='' join='' hotspot='' country='' uninstall='' root=''
while [ $# -gt 0 ]; do
    case $1 in
    --dry-run) dry=1 ;;
    --club) club=1 ;;
    --join) join=1 ;;
    --uninstall) uninstall=1 ;;
    --hotspot | --country | --root)
        [ -n "${2:-}" ] || fail "$1 needs a value"
        case $1 in
        --hotspot) hotspot=$2 ;;
        --country) country=$(echo "$2" | tr '[:lower:]' '[:upper:]') ;;
        --root) root=$(realpath -m "$2") ;;
        esac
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
[ -z "$country" ] || cut -f1 /usr/share/zoneinfo/iso3166.tab | grep -v '^#' | grep -qxF -- "$country" ||
    fail "$country is not a country's code: give its two letters, as GB, US or DE"
[ -n "$dry$root" ] || [ "$(id -u)" = 0 ] || fail "run it with sudo"

name=backgammon-companion
here=$(cd "$(dirname "$0")" && pwd)
current=$root/opt/$name # a link to one of the versions
versions=$root/opt/$name.versions
data=$root/var/lib/$name
units=$root/etc/systemd/system
club_name=backgammon-club
[ ! -e "$units/$club_name.service" ] || club=1 # an upgrade keeps it
users=$root/etc/sysusers.d/$name.conf
modules=$root/etc/modules-load.d/$name.conf
network=$root/etc/NetworkManager/system-connections/$name.nmconnection
hotspot_name=backgammon-hotspot
log=$root/etc/systemd/journald.conf.d/90-$name.conf
command=$root/usr/local/bin/companion
boot=$root/boot/firmware/config.txt
python=${PYTHON:-/usr/bin/python3}
reboot='' old='' new='' stage='' ticker=''

run() {
    if [ -n "$dry" ]; then echo "would run: $*"; else "$@"; fi
}

# What concerns the running system, which a scratch root does not have.
live() {
    [ -n "$root" ] || run "$@"
}

# What needs systemd to be running, as it is not while a card's image is being made.
booted() {
    [ ! -d /run/systemd/system ] || live "$@"
}

# step TEXT COMMAND...: says what it is doing, and every 20 seconds that it still is.
step() {
    echo "$1"
    shift
    "$python" -c 'import itertools, time
for n in itertools.count(20, 20):
    time.sleep(20)
    print(f"  still at work, after {n // 60}:{n % 60:02}", flush=True)' &
    ticker=$!
    "$@"
    kill -KILL $ticker # a gentler signal is lost on one that has only just been started
    wait $ticker 2>/dev/null || true
    ticker=''
}

# write MODE FILE, from standard input.
write() {
    if [ -n "$dry" ]; then echo "would write: $2"; else install -D -m "$1" /dev/stdin "$2"; fi
}

secret() {
    "$python" -c 'import secrets, sys
print("".join(secrets.choice(sys.argv[1]) for _ in range(int(sys.argv[2]))))' "$1" "$2"
}

stop_units() {
    for unit; do
        [ ! -e "$units/$unit" ] || booted systemctl stop "$unit"
    done
}

remove_service() {
    for unit in $name.service $club_name.service $hotspot_name.timer $hotspot_name.service; do
        stop_units "$unit"
        run rm -f "$units/$unit" "$units"/*.target.wants/"$unit"
    done
    run rm -rf "$current" "$versions" "$users" "$modules" "$network" "$log" "$command" \
        "$root/usr/local/lib/$hotspot_name"
    booted systemctl daemon-reload
    ! command -v nmcli >/dev/null || booted nmcli connection reload
    echo "Matches and settings stay in $data"
}

install_packages() {
    missing=''
    for package in python3-venv python3-picamera2 python3-lgpio python3-spidev iw gnubg; do
        [ "$(dpkg-query -Wf '${db:Status-Status}' $package 2>/dev/null)" = installed ] ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    live apt-get update -q
    case $missing in *gnubg)
        echo "GNU Backgammon builds its bear-off database as it is installed, which takes minutes." ;;
    esac
    # shellcheck disable=SC2086 # one word for each package
    live env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $missing
}

# Beside the version in use, which is not touched.
install_program() {
    [ ! -e "$current" ] || old=$(readlink "$current") ||
        fail "$current is not this installer's link: run --uninstall first, which keeps the data"
    case $old in */a) new=$name.versions/b ;; *) new=$name.versions/a ;; esac
    venv=$root/opt/$new stage=building
    run rm -rf "$venv"
    lib=lib/$("$python" -c 'import sys; print("python%d.%d" % sys.version_info[:2])')
    if [ -d "$current/$lib" ]; then
        # Libraries are not fetched again. Hard links are safe, since pip never edits a file.
        run mkdir -p "$venv/lib"
        run cp -al "$current/$lib" "$venv/lib"
        run "$python" -m venv --system-site-packages --without-pip "$venv"
    else
        run "$python" -m venv --system-site-packages "$venv"
    fi
    # A newer numpy than the system's breaks picamera2.
    numpy=$("$python" -c 'import importlib.metadata as m; print("numpy==" + m.version("numpy"))' \
        2>/dev/null || true)
    run "$venv/bin/python" -m pip install -q --prefer-binary "$here/.." ${numpy:+"$numpy"}
}

try_program() {
    run "$venv/bin/companion" read "$here/../companion/box/samples/start.jpg" >/dev/null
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

keep_log() {
    [ ! -e "$log" ] || return 0
    write 644 "$log" <"$here/journald.conf"
    booted systemctl restart systemd-journald
    booted journalctl --flush
}

add_hotspot() {
    password=$(sed -n 's/^psk=//p' "$network" 2>/dev/null || true)
    password=${password:-$(secret abcdefghjkmnpqrstuvwxyz23456789 10)}
    # The Pi's chip cannot be an access point with protected management frames; pmf=1 is off.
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
pairwise=ccmp
group=ccmp
pmf=1
psk=$password

[ipv4]
method=shared

[ipv6]
method=disabled
END
    [ -n "$dry" ] || echo "Wi-Fi network: $hotspot, password $password"
}

watch_hotspot() {
    # A hotspot that names no cipher offers TKIP too, about which phones warn.
    [ -n "$dry" ] || grep -q '^pairwise=' "$network" ||
        sed -i '/^\[wifi-security]/a pairwise=ccmp\ngroup=ccmp' "$network"
    write 755 "$root/usr/local/lib/$hotspot_name" <"$here/hotspot.sh"
    write 644 "$units/$hotspot_name.service" <"$here/$hotspot_name.service"
    add_unit $hotspot_name.timer
    booted nmcli connection reload
    booted systemctl daemon-reload
    booted systemctl start $hotspot_name.timer
    [ -n "$country" ] || grep -qs 'ieee80211_regdom=' "$root/boot/firmware/cmdline.txt" ||
        echo "The hotspot cannot start until Wi-Fi has a country: run this again with --country CODE."
}

add_unit() {
    write 644 "$units/$1" <"$here/$1"
    run systemctl --root="${root:-/}" --quiet enable "$1"
}

# In one step, so that a power cut leaves one version or the other.
point_at() {
    run ln -sfn "$1" "$current.new"
    run mv -T "$current.new" "$current"
}

# copy_files FROM TO: those at the top of a folder, where the databases are.
copy_files() {
    run rm -rf "$2"
    run install -d -m 700 "$2"
    run find "$1" -maxdepth 1 -type f -exec cp -at "$2" {} +
}

# A new version may convert the databases as it starts, so they too are kept for going back.
remember_old() {
    run rm -rf "$versions/units"
    run mkdir -p "$versions/units"
    for file in "$units/$name.service" "$units/$club_name.service" "$command"; do
        [ ! -e "$file" ] || run cp -a "$file" "$versions/units"
    done
    stage=stopped
    stop_units $name.service $club_name.service
    copy_files "$data" "$data/before-upgrade"
}

start_units() {
    booted systemctl daemon-reload
    for unit in $club_name.service $name.service; do
        [ ! -e "$units/$unit" ] || booted systemctl restart "$@" "$unit"
    done
}

switch_over() {
    [ -z "$old" ] || remember_old
    live sync
    stage=switched
    point_at "$new"
    write 755 "$command" <"$here/companion.sh"
    add_unit $name.service
    [ -z "$club" ] || add_unit $club_name.service
    live sync
    start_units
    stage=''
    run rm -rf "$data/before-upgrade" "$versions/units" ${old:+"$root/opt/$old"}
}

go_back() {
    stop_units $name.service $club_name.service
    copy_files "$data" "$data/failed-upgrade" || return
    find "$data" -maxdepth 1 -type f -delete
    find "$data/before-upgrade" -type f -exec mv -t "$data" {} +
    point_at "$old"
    [ -e "$versions/units/$club_name.service" ] ||
        rm -f "$units/$club_name.service" "$units"/*.target.wants/$club_name.service
    cp -a "$versions/units"/*.service "$units"
    cp -a "$versions/units/companion" "$command"
}

after_failure() {
    set +e
    [ -z "$ticker" ] || kill -KILL "$ticker" 2>/dev/null
    [ -n "$stage" ] || return
    [ "$stage" != switched ] || booted journalctl -n 15 --no-pager -u $name -u $club_name >&2
    if [ -z "$old" ]; then
        echo "install.sh: the installation failed, for the reason above" >&2
        exit 1
    elif [ "$stage" = switched ] && ! go_back; then
        echo "install.sh: the upgrade failed, and could not be undone: see $data/before-upgrade" >&2
        exit 1
    fi
    run rm -rf "$root/opt/$new" "$data/before-upgrade" "$versions/units"
    live sync
    [ "$stage" = building ] || start_units --no-block
    echo "install.sh: the upgrade failed, for the reason above; the old version is still in use" >&2
    exit 1
}

if [ -n "$uninstall" ]; then
    remove_service
    exit
fi
umask 022
trap after_failure EXIT
trap 'exit 1' HUP INT TERM
step "1 of 4: installing the system's packages" install_packages
step "2 of 4: installing the program and its libraries" install_program
step "3 of 4: trying it on a picture of a board" try_program
add_user
add_data
keep_log
switch_buses_on
step "4 of 4: starting it" switch_over
[ -z "$country" ] || live raspi-config nonint do_wifi_country "$country"
[ -z "$hotspot" ] || add_hotspot
if [ -n "$hotspot" ] || [ -e "$network" ]; then watch_hotspot; fi
[ -n "$dry" ] || echo "The director's PIN is $(cat "$data/pin"). Press PAUSE for the page's QR code."
[ -n "$dry" ] || [ -z "$club" ] || echo "The club is on port 8090, with PIN $(cat "$data/club-pin")."
[ -z "$reboot" ] || echo "Reboot once, so that the display's bus comes on."
