"""Where a deployment's topics are, and how to connect to them."""

import os
import re
import ssl
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from streamproc.errors import BrokerError

SASL_MECHANISMS = ("SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN")
_SERVERS = re.compile(r"(?:(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::\d{1,5})?(?:,|$))+")
_PREFIX = re.compile(r"[A-Za-z0-9._-]{1,200}")
_TRUE, _FALSE = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


@dataclass(frozen=True)
class Cluster:
    """`kafka` is HOST:PORT, or several with commas between. Any `tls_*` file turns TLS on."""

    kafka: str = ""
    prefix: str = "streamproc"
    tls: bool = False
    tls_ca: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    sasl_mechanism: str = SASL_MECHANISMS[0]
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)

    @classmethod
    def from_environment(cls, **given: Any) -> Self:
        """Each setting that is not given comes from its STREAMPROC_* variable, if that is set."""
        settings: dict[str, Any] = {
            setting.name: value
            for setting in fields(cls)
            if (value := os.environ.get(f"STREAMPROC_{setting.name.upper()}"))
        }
        if (tls := settings.get("tls", "no").lower()) not in _TRUE + _FALSE:
            raise BrokerError("STREAMPROC_TLS must be true or false")
        settings["tls"] = tls in _TRUE
        return cls(**settings | {name: value for name, value in given.items() if value is not None})

    def __post_init__(self) -> None:
        # The value is not repeated, in case it is a URL with a password in it.
        if not _SERVERS.fullmatch(self.kafka):
            raise BrokerError("give the broker as HOST:PORT, with --kafka or STREAMPROC_KAFKA")
        if not _PREFIX.fullmatch(self.prefix):
            raise BrokerError(
                "--prefix takes up to 200 letters, digits, dots, dashes and underscores"
            )
        if self.sasl_mechanism not in SASL_MECHANISMS:
            raise BrokerError(f"the SASL mechanism must be one of {', '.join(SASL_MECHANISMS)}")
        if bool(self.sasl_username) != bool(self.sasl_password):
            raise BrokerError("SASL needs both --sasl-username and STREAMPROC_SASL_PASSWORD")
        if self.ssl_context is None and self.sasl_username and self.sasl_mechanism == "PLAIN":
            raise BrokerError("SASL PLAIN would send the password in the clear: add --tls")

    @property
    def servers(self) -> list[str]:
        named = filter(None, self.kafka.split(","))
        return [server if re.search(r":\d+$", server) else f"{server}:9092" for server in named]

    def topic(self, name: str) -> str:
        return f"{self.prefix}.{name}"

    @cached_property
    def ssl_context(self) -> ssl.SSLContext | None:
        if not (self.tls or self.tls_ca or self.tls_cert or self.tls_key):
            return None
        try:
            context = ssl.create_default_context(cafile=self.tls_ca)
            if self.tls_cert or self.tls_key:
                context.load_cert_chain(self.tls_cert or "", self.tls_key)
        except OSError as error:
            files = ", ".join(filter(None, (self.tls_ca, self.tls_cert, self.tls_key)))
            raise BrokerError(f"cannot load the TLS files ({files}): {error}") from error
        return context

    def client_options(self) -> dict[str, Any]:
        """Keyword arguments that kafka-python and aiokafka both take."""
        protocol = "SSL" if self.ssl_context else "PLAINTEXT"
        options: dict[str, Any] = {
            "bootstrap_servers": self.servers,
            "client_id": "streamproc",
            "security_protocol": f"SASL_{protocol}" if self.sasl_username else protocol,
            "ssl_context": self.ssl_context,
        }
        if self.sasl_username:
            options["sasl_mechanism"] = self.sasl_mechanism
            options["sasl_plain_username"] = self.sasl_username
            options["sasl_plain_password"] = self.sasl_password
        return options
