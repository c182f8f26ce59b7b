"""Each way of securing Kafka, against a real broker with a listener for each."""

import base64
import json
import re
import time

import pytest
from confluent_kafka.admin import ScramCredentialInfo, ScramMechanism, UserScramCredentialUpsertion

from harness import current_librdkafka, free_port
from harness.broker import Broker
from harness.certificates import make_certificates
from harness.configs import monitor

PASSWORD = "correct-horse"
WRONG = "battery-staple"
SECURITY = "org.apache.kafka.common.security"


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    folder = make_certificates(tmp_path_factory.mktemp("secured"))
    (folder / "store.pem").write_text(
        (folder / "own.key").read_text() + (folder / "own.pem").read_text()
    )
    ports = {name: free_port() for name in ("SSL", "MUTUAL", "SASL_SSL")}
    listeners = ",".join(
        f"{name}://127.0.0.1:{port}" for name, port in ({"PLAINTEXT": "@PORT@"} | ports).items()
    )
    sasl = "listener.name.sasl_ssl"
    broker = Broker(
        folder,
        f"""
listeners={listeners},CONTROLLER://127.0.0.1:@CONTROLLER_PORT@
advertised.listeners={listeners}
listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,MUTUAL:SSL,SASL_SSL:SASL_SSL
ssl.keystore.type=PEM
ssl.keystore.location={folder}/store.pem
ssl.truststore.type=PEM
ssl.truststore.location={folder}/ca.pem
listener.name.mutual.ssl.client.auth=required
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512,OAUTHBEARER
{sasl}.plain.sasl.jaas.config={SECURITY}.plain.PlainLoginModule required user_me="{PASSWORD}";
{sasl}.scram-sha-512.sasl.jaas.config={SECURITY}.scram.ScramLoginModule required;
{sasl}.oauthbearer.sasl.jaas.config={SECURITY}.oauthbearer.OAuthBearerLoginModule \\
  required unsecuredLoginStringClaim_sub="broker" unsecuredValidatorRequiredScope="read";
""",
    )
    user = UserScramCredentialUpsertion(
        "me", ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), PASSWORD.encode()
    )
    broker.admin.alter_user_scram_credentials([user])["me"].result(60)
    broker.ports, broker.topic = ports, broker.create_topic()
    broker.send(broker.topic, [{"id": 1, "score": 0.5}])
    yield broker
    broker.stop()


@pytest.fixture
def connect(secured, run):
    def start(listener, properties=(), **kafka):
        protocol = "sasl_ssl" if listener == "SASL_SSL" else "ssl"
        own = {"security.protocol": protocol, "ssl.ca.location": f"{secured.folder}/ca.pem"}
        kafka |= {
            "brokers": f"127.0.0.1:{secured.ports[listener]}",
            "properties": own | dict(properties),
        }
        return run(monitor(secured.topic, secured.topic), kafka=kafka, name=f"d{free_port()}")

    return start


def login(mechanism, password):
    return {"sasl.mechanism": mechanism, "sasl.username": "me", "sasl.password": password}


def test_tls_checks_the_brokers_certificate(secured, connect):
    connect("SSL").settled(scores=1)
    connect("SSL", {"ssl.ca.location": f"{secured.folder}/other-ca.pem"}).wait_for_log(
        "certificate verify failed"
    )


def test_mutual_tls_needs_a_client_certificate(secured, connect):
    own = {
        "ssl.certificate.location": f"{secured.folder}/own.pem",
        "ssl.key.location": f"{secured.folder}/own.key",
    }
    connect("MUTUAL", own).settled(scores=1)
    connect("MUTUAL").wait_for_log("bad certificate|certificate required")


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-512"])
def test_a_password_connects_and_is_never_shown(connect, mechanism, monkeypatch, tmp_path):
    if mechanism != "PLAIN":
        monkeypatch.setenv("LD_LIBRARY_PATH", current_librdkafka(tmp_path))
    good, bad = (connect("SASL_SSL", login(mechanism, password)) for password in (PASSWORD, WRONG))
    good.settled(scores=1)
    bad.wait_for_log("Authentication failed.*([Ii]nvalid username or password|invalid credentials)")
    for daemon in (good, bad):
        shown = daemon.log + daemon.get("/metrics") + daemon.get("/api/v1/report")
        assert not re.search(f"{PASSWORD}|{WRONG}|cannot do SCRAM", shown)


def test_scram_either_works_or_is_said_not_to(connect):
    daemon = connect("SASL_SSL", login("SCRAM-SHA-512", PASSWORD))
    version = daemon.metrics().find("cutoffd_build_info")[0].labels["librdkafka"]
    if [int(part) for part in version.split(".")[:3]] >= [2, 6, 1]:
        daemon.settled(scores=1)
    else:
        assert "cannot do SCRAM with Kafka 4" in daemon.log
        daemon.wait_for_log("invalid credentials with SASL")


def token(lifetime, scope="read"):
    claims = {"sub": "me", "scope": scope, "iat": time.time() - 100, "exp": time.time() + lifetime}
    parts = [
        base64.urlsafe_b64encode(json.dumps(part).encode()) for part in ({"alg": "none"}, claims)
    ]
    return b".".join([*parts, b""]).decode().replace("=", "")


def test_a_token_is_read_again_before_it_expires(connect, tmp_path):
    (path := tmp_path / "token").write_text(refused := token(5, scope="other") + "\n")
    daemon = connect("SASL_SSL", oauth_token_file=str(path))
    daemon.wait_for_log("insufficient_scope")
    path.write_text(token(3600))
    daemon.settled(scores=1)
    assert refused.strip() not in daemon.log

    path.write_text(token(-5))
    connect("SASL_SSL", oauth_token_file=str(path)).wait_for_log("the token has expired")
