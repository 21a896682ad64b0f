"""The first connection to a cluster: retried while it is down, refused if it is set up wrongly."""

import asyncio
import logging
import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager

import aiokafka.errors
from aiokafka.conn import create_conn
from kafka import KafkaAdminClient
from kafka.errors import KafkaError

from streamproc.errors import BrokerError
from streamproc.runtime.kafka.cluster import Cluster

log = logging.getLogger(__name__)

_ATTEMPT_MS = 2000


@contextmanager
def admin_client(cluster: Cluster, timeout_s: float | None) -> Iterator[KafkaAdminClient]:
    """Tries to connect until the time is up, or for ever, and says so once."""
    started, warned = time.monotonic(), False
    while True:
        try:
            admin = KafkaAdminClient(**cluster.client_options(), bootstrap_timeout_ms=_ATTEMPT_MS)
            break
        except KafkaError as error:
            problem = f"cannot reach Kafka at {cluster.kafka} ({asyncio.run(_cause(cluster))})"
            if timeout_s is not None and time.monotonic() - started >= timeout_s:
                raise BrokerError(f"{problem}; gave up after {timeout_s:g} s") from error
            if not warned:
                log.warning("%s; retrying", problem)
            warned = True
    try:
        yield admin
    except KafkaError as error:
        raise BrokerError(f"Kafka at {cluster.kafka}: {error}") from error
    finally:
        admin.close()


async def _cause(cluster: Cluster) -> str:
    """kafka-python reports every failure as a time-out, so one bare connection finds the cause."""
    options = cluster.client_options()
    host, _, port = options.pop("bootstrap_servers")[0].rpartition(":")
    try:
        connection = await create_conn(
            host.strip("[]"), int(port), request_timeout_ms=_ATTEMPT_MS, **options
        )
    except aiokafka.errors.SaslAuthenticationFailed as error:
        raise BrokerError(f"{cluster.kafka} refused the SASL user name or password") from error
    except aiokafka.errors.UnsupportedSaslMechanismError as error:
        raise BrokerError(f"{cluster.kafka} does not offer {cluster.sasl_mechanism}") from error
    except ssl.SSLCertVerificationError as error:
        raise BrokerError(
            f"the certificate of {cluster.kafka} is not trusted ({error.verify_message}): "
            "check the host's name and --tls-ca"
        ) from error
    except ConnectionRefusedError:
        return "nothing listens there"
    except socket.gaierror:
        return "unknown host"
    except (OSError, aiokafka.errors.KafkaError):
        return "no answer, or it wants other TLS or SASL settings"
    connection.close()
    return "it is not ready, or wants other SASL settings"
