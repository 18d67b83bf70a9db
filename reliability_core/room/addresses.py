"""Where on this computer a room can listen."""

import os
from ipaddress import IPv4Address
from typing import NamedTuple

import ifaddr

LOOPBACK = "127.0.0.1"
# Wi-Fi at home, then on a campus. Addresses from 172 are often those of containers.
LIKELIEST = ("192.168.", "10.")


class Network(NamedTuple):
    address: str
    adapter: str = ""

    @property
    def is_public(self) -> bool:
        return self.address.replace(".", "").isdecimal() and IPv4Address(self.address).is_global


def networks() -> list[Network]:
    """The one that the setting names, or else this computer's, the likeliest first. With none, its loopback."""
    if stated := os.environ.get("INTERCODER_ROOM_ADDRESS"):
        return [Network(stated)]
    found = [
        Network(each.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not (IPv4Address(each.ip).is_loopback or IPv4Address(each.ip).is_link_local)
    ]
    return sorted(found, key=_rank) or [Network(LOOPBACK)]


def _rank(network: Network) -> tuple[bool, ...]:
    return network.is_public, *(not network.address.startswith(start) for start in LIKELIEST)


def likeliest_address(earlier: str | None) -> str:
    """Where the room was before, if this computer is still there."""
    addresses = [network.address for network in networks()]
    return earlier if earlier and earlier in addresses else addresses[0]
