"""The routes that devices use. None of them acts for the host, and none reaches anything but a room."""

import asyncio
import hashlib
import secrets
import time

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from reliability_core.data.errors import InputError
from reliability_core.room import limits
from reliability_core.room.device_page import HEADERS, device_page
from reliability_core.room.journal import NotSaved
from reliability_core.room.limits import Allowance
from reliability_core.room.screens import screen_of
from reliability_core.room.state import Room

COOKIE, COOKIE_SECONDS = "intercoder_room", 30 * 24 * 3600
LONGEST_WAIT, LOOK_EVERY = 20, 0.05  # seconds
EVERYONE = ""


class TypedCode(msgspec.Struct):
    code: str


class TypedName(msgspec.Struct):
    name: str


class Whereabouts(msgspec.Struct):
    ballot: int | None = None
    place: int | None = None


class SentVote(msgspec.Struct):
    ballot: int
    place: int
    prompt: int
    label: str


class SeenTurn(msgspec.Struct):
    turn: int


class Lobby:
    """Some open rooms, and the ``app`` that serves them."""

    def __init__(self) -> None:
        self.rooms: dict[str, Room] = {}
        self._watchers: dict[tuple[str, int], asyncio.Task[None]] = {}
        self._of_people = Allowance(limits.REQUESTS_OF_A_PERSON)
        self._of_strangers = Allowance(limits.REQUESTS_BEFORE_JOINING)
        self._wrong_codes = Allowance(limits.WRONG_CODES_OF_AN_ADDRESS)
        self._all_wrong_codes = Allowance(limits.WRONG_CODES_OF_ALL)
        routes = [
            Route("/{key}/vote", self._vote, methods=["POST"]),
            Route("/{key}/wait", self._wait, methods=["POST"]),
            Route("/{key}/screen", self._screen, methods=["POST"]),
            Route("/{key}/join", self._join, methods=["POST"]),
            Route("/code", self._code, methods=["POST"]),
            Route("/{key}", self._room_page),
            Route("/", self._code_page),
        ]
        self.app = Starlette(routes=routes, exception_handlers={HTTPException: _refusal, InputError: _refusal})

    def add(self, room: Room, entrance: str) -> None:
        self.rooms[room.opening.key] = room
        room.entrance, room.served_at = entrance, time.monotonic()
        room.stoppers.append(lambda: self.rooms.pop(room.opening.key, None))

    async def _code_page(self, request: Request) -> Response:
        _spend(self._of_strangers, _address(request))
        return Response(device_page(asks_code=True), headers=HEADERS, media_type="text/html")

    async def _room_page(self, request: Request) -> Response:
        """A wrong link gets the page too, which then says so."""
        _spend(self._of_strangers, _address(request))
        is_known = request.path_params["key"] in self.rooms
        response = Response(device_page(asks_code=False), 200 if is_known else 404, HEADERS, "text/html")
        if is_known and COOKIE not in request.cookies:
            is_https = request.url.scheme == "https"
            token = secrets.token_urlsafe()
            response.set_cookie(COOKIE, token, COOKIE_SECONDS, path=request.url.path, secure=is_https, httponly=True)
        return response

    async def _code(self, request: Request) -> Response:
        address = _address(request)
        _spend(self._of_strangers, address)
        typed = "".join(filter(str.isalnum, (await _body(request, TypedCode)).code)).upper()
        if self._wrong_codes.is_spent(address) or self._all_wrong_codes.is_spent(EVERYONE):
            raise HTTPException(429, "There were too many wrong codes. Wait a minute, or scan the QR code.")
        for key, room in list(self.rooms.items()):
            if secrets.compare_digest(typed.encode(), room.opening.code.encode()):
                return _json({"key": key})
        self._wrong_codes.spend(address)
        self._all_wrong_codes.spend(EVERYONE)
        raise HTTPException(404, "No open room has this code. Check it against the screen.")

    async def _join(self, request: Request) -> Response:
        room, device = self._admit(request)
        if not device:
            raise InputError("This page needs a cookie to know you again. Allow cookies, and reload it.")
        room.join(device, (await _body(request, TypedName)).name)
        return _json({})

    async def _screen(self, request: Request) -> Response:
        room, device = self._admit(request)
        where = await _body(request, Whereabouts)
        return _json(screen_of(room, room.person_of(device), where.ballot, where.place))

    async def _vote(self, request: Request) -> Response:
        room, device = self._admit(request)
        vote = await _body(request, SentVote)
        if (person := room.person_of(device)) is None:
            raise HTTPException(403, "This device is not in the room, so its vote was not counted. Join first.")
        room.vote(person, vote.ballot, vote.place, vote.prompt, vote.label)
        return _json(screen_of(room, person, vote.ballot, vote.place))

    async def _wait(self, request: Request) -> Response:
        """Answers once the host has changed something."""
        room, _ = self._admit(request)
        seen = await _body(request, SeenTurn)
        if seen.turn == room.turn and not room.is_ended:
            await asyncio.wait([self._turn_after(seen.turn, room)], timeout=LONGEST_WAIT)
        return _json({"turn": room.turn, "is_ended": room.is_ended})

    def _turn_after(self, turn: int, room: Room) -> asyncio.Task[None]:
        """One task watches for all of a room's devices."""
        key = room.opening.key, turn
        if key not in self._watchers:
            self._watchers[key] = asyncio.create_task(_until_past(turn, room))
            self._watchers[key].add_done_callback(lambda _: self._watchers.pop(key))
        return self._watchers[key]

    def _admit(self, request: Request) -> tuple[Room, str]:
        """The room, and the checksum by which it knows this device."""
        room, token = self.rooms.get(request.path_params["key"]), request.cookies.get(COOKIE)
        device = hashlib.sha256(token.encode()).hexdigest() if token else ""
        if room and room.person_of(device) is not None:
            _spend(self._of_people, device)
        else:
            _spend(self._of_strangers, _address(request))
        if room is None:
            raise HTTPException(404, "This room is not open. Check the link against the screen.")
        return room, device


async def _until_past(turn: int, room: Room) -> None:
    while room.turn == turn:
        await asyncio.sleep(LOOK_EVERY)


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _spend(allowance: Allowance, sender: str) -> None:
    if allowance.is_spent(sender):
        raise HTTPException(429, "That was too fast. Wait a few seconds.")
    allowance.spend(sender)


async def _body[Body](request: Request, kind: type[Body]) -> Body:
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers or int(length) > limits.MAX_REQUEST_BYTES:
        raise HTTPException(413, f"A request must state its size, of at most {limits.MAX_REQUEST_BYTES:,} bytes.")
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except msgspec.DecodeError, UnicodeDecodeError, RecursionError, ClientDisconnect:
        raise HTTPException(400, "The request was not understood. Reload the page.") from None


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, {"cache-control": "no-store"}, "application/json")


async def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"message": error.detail}, error.status_code)
    if isinstance(error, NotSaved):  # its own message names a folder of the host's
        return _json({"message": "The host's computer cannot save just now. Tell the host."}, 503)
    return _json({"message": str(error)}, 409)
