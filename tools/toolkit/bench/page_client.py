"""usage: page_client.py PROGRAM A B KEY

Starts `rowdiff ui`, and makes the requests that its page makes from the start of a comparison until the first
rows show. Writes summary.json, and the longest wait for progress to slowest.txt, in milliseconds.
Its own start is timed too, so it imports little.
"""

import json
import os
import socket
import sys
import time


def ask(address: str, path: str, body: object = None) -> bytes:
    _, _, host, root = address.split("/", 3)
    name, port = host.split(":")
    text = json.dumps(body)
    head = f"POST /{root}api/{path} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {len(text)}\r\n\r\n"
    with socket.socket() as connection:
        connection.connect((name, int(port)))
        connection.sendall((head + text).encode())
        status, answer = connection.makefile("rb").read().split(b"\r\n\r\n", 1)
    if not status.startswith(b"HTTP/1.1 200"):
        sys.exit(answer.decode())
    return answer


def compare(address: str, a: str, b: str, key: list[str]) -> None:
    check = {"name": "bench", "sources": [a, b], "options": [["key", column] for column in key]}
    run = json.loads(ask(address, "run", {"passwords": ["", ""], "checks": [check]}))["run"]
    slowest, state = 0.0, "running"
    while state == "running":
        start = time.perf_counter()
        state = json.loads(ask(address, "status"))["state"]
        slowest = max(slowest, time.perf_counter() - start)
    summary = json.loads(ask(address, f"result?run={run}&check=0"))["summary"]
    ask(address, f"rows?run={run}&check=0&first=0&size=100")
    for name, value in (("summary.json", summary), ("slowest.txt", round(slowest * 1000))):
        with open(name, "w", encoding="utf-8") as file:
            json.dump(value, file)


def main(program: str, a: str, b: str, key: str) -> None:
    output, into = os.pipe()
    variables = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "", "TMPDIR": "."}
    server = os.posix_spawn(
        program, [program, "ui"], variables, file_actions=[(os.POSIX_SPAWN_DUP2, into, 1)]
    )
    os.close(into)
    try:
        with open(output, encoding="utf-8") as lines:
            compare(lines.readline().strip(), a, b, key.split(","))
    finally:
        os.kill(server, 15)  # SIGTERM
        os.waitpid(server, 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
