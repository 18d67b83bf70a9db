"""The floor for a room: a Starlette route that does one durable insert. Arguments: a file and a port."""

import sqlite3
import sys

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

database = sqlite3.connect(sys.argv[1])
database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE votes (vote BLOB)")


async def vote(request: Request) -> Response:
    body = await request.body()
    with database:
        database.execute("INSERT INTO votes VALUES (?)", (body,))
    return Response("{}")


app = Starlette(routes=[Route("/vote", vote, methods=["POST"])])
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[2]), log_level="error", timeout_keep_alive=60)
