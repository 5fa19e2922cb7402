#!/bin/sh
# Leaves the hotspot for a known Wi-Fi network that has come into range. NetworkManager falls back
# to the hotspot by itself, but never looks for anything better while it has a connection.
set -u
export LC_ALL=C.UTF-8
hotspot=backgammon-companion

setting() {
    nmcli --escape no --get-values "$1" connection show "$2"
}

device=$(setting GENERAL.DEVICES $hotspot)
[ -n "$device" ] || exit 0
# Nobody's phone, and no other table, is cut off.
[ -z "$(iw dev "$device" station dump)" ] || exit 0

# iw writes a name's other bytes as \xNN, which only the program printf reads back.
in_range=$(env printf '%b' "$(iw dev "$device" scan flush ap-force | sed -n 's/^\tSSID: //p')")
for known in $(nmcli --get-values TYPE,AUTOCONNECT,UUID connection show |
    sed -n 's/^802-11-wireless:yes://p'); do
    [ "$(setting 802-11-wireless.mode "$known")" != ap ] || continue
    ssid=$(setting 802-11-wireless.ssid "$known")
    printf '%s\n' "$in_range" | grep -qxF -- "$ssid" || continue
    echo "Leaving the hotspot for $ssid"
    nmcli --wait 45 connection up "$known" && exit
    nmcli connection up $hotspot
done
