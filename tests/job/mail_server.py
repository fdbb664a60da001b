"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import email
import email.policy
import logging
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import EmailMessage
from pathlib import Path
from typing import Any, Literal

from aiosmtpd.smtp import SMTP, AuthResult, Envelope

Tls = Literal["none", "starttls", "implicit"]
LOGIN = (b"robot", b"open sesame")

# It logs each handshake that a client rightly breaks off.
logging.getLogger("mail.log").disabled = True


@dataclass
class Mail:
    recipients: list[str]
    raw: bytes
    encrypted: bool

    @property
    def message(self) -> EmailMessage:
        parsed = email.message_from_bytes(self.raw, policy=email.policy.default)
        assert isinstance(parsed, EmailMessage)
        return parsed

    def part(self, subtype: str) -> str:
        """The inline `plain` or `html` text."""
        body = self.message.get_body((subtype,))
        assert isinstance(body, EmailMessage)
        return str(body.get_content())

    def attachments(self) -> dict[str | None, object]:
        return {
            part.get_filename(): part.get_payload(decode=True)
            for part in self.message.walk()
            if part.get_content_disposition() == "attachment"
        }


@dataclass
class Inbox:
    url: str = ""
    mails: list[Mail] = field(default_factory=list)
    logins: int = 0

    def authenticate(self, *arguments: Any) -> AuthResult:
        self.logins += 1
        return AuthResult(success=tuple(arguments[-1]) == LOGIN, handled=False)

    async def handle_DATA(self, server: SMTP, _session: object, envelope: Envelope) -> str:
        assert server.transport is not None and envelope.original_content is not None
        encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.mails.append(Mail(envelope.rcpt_tos, envelope.original_content, encrypted))
        return "250 OK"


def make_certificate(path: Path, address: str) -> Path:
    """One file that holds a self-signed certificate for an IP address, and its key."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test"
    names = ["-addext", f"subjectAltName=IP:{address}", "-keyout", "-"]
    path.write_bytes(subprocess.run(command.split() + names, check=True, capture_output=True).stdout)
    return path


@contextmanager
def mail_server(tls: Tls = "none", certificate: Path | None = None, login: bool = False) -> Iterator[Inbox]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    if certificate is not None:
        context.load_cert_chain(certificate)
    inbox = Inbox()
    loop = asyncio.new_event_loop()

    def session() -> SMTP:
        # It offers a login in the clear too, so that a test sees a client that falls for that.
        return SMTP(
            inbox,
            hostname="test",
            tls_context=context if tls == "starttls" else None,
            authenticator=inbox.authenticate,
            auth_required=login,
            auth_require_tls=tls == "starttls",
            loop=loop,
        )

    listening = loop.create_server(session, "127.0.0.1", 0, ssl=context if tls == "implicit" else None)
    server = loop.run_until_complete(listening)
    inbox.url = f"{'smtps' if tls == 'implicit' else 'smtp'}://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield inbox
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        sessions = asyncio.all_tasks(loop)
        for task in sessions:
            task.cancel()
        if sessions:
            loop.run_until_complete(asyncio.wait(sessions))
        loop.close()
