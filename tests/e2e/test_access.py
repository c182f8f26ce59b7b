"""Who may use HTTP, and that errors keep secrets."""

import base64
import ssl
import urllib.error

import pytest

from harness import fetch
from harness.certificates import make_certificates
from harness.configs import monitor
from harness.daemon import cutoffd, write_config


def test_tls_and_logins_guard_everything_but_the_probes(broker, run, tmp_path):
    make_certificates(tmp_path)
    (tmp_path / "token").write_text("first-token\n")
    (tmp_path / "password").write_text("hunter2\r\n")
    http = {"tls": {"certificate_file": f"{tmp_path}/own.pem", "key_file": f"{tmp_path}/own.key"}}
    http |= {
        "bearer_token_file": f"{tmp_path}/token",
        "basic_auth": {"username": "me", "password_file": f"{tmp_path}/password"},
    }
    daemon = run(monitor(), http=http)
    trust = ssl.create_default_context(cafile=tmp_path / "ca.pem")

    def status(path, login=""):
        try:
            return fetch(daemon.url + path, trust, Authorization=login) and 200
        except urllib.error.HTTPError as error:
            error.close()
            return error.code

    basic = "Basic " + base64.b64encode(b"me:hunter2").decode()
    for path in ("/", "/metrics", "/api/v1/report", "/api/v1/flagged"):
        logins = ["", "Bearer first-toke", "Basic first-token", "Bearer first-token", basic]
        assert [status(path, login) for login in logins] == [401, 401, 401, 200, 200]
    assert status("/-/healthy") == status("/-/ready") == 200
    with pytest.raises(ConnectionError):
        fetch(daemon.url.replace("https", "http") + "/-/healthy")

    (tmp_path / "token").write_text("second-token")
    daemon.reload()
    assert [status("/metrics", f"Bearer {n}-token") for n in ("first", "second")] == [401, 200]
    (tmp_path / "token").write_text("")
    assert "not reloaded" in daemon.reload()
    assert status("/metrics", "Bearer ") == 401
    assert "hunter2" not in daemon.log
    broken = write_config(tmp_path / "c.yaml", daemon.config)
    assert "one line of text" in cutoffd("check", "--config", broken).stderr
    assert "one line of text" in cutoffd("run", "--config", broken, status=2).stderr


@pytest.mark.parametrize(
    "section",
    [
        "kafka: {brokers: '127.0.0.1:1', properties: sasl.password=hunter2}",
        "kafka: {brokers: '127.0.0.1:1', properties: {'sasl.password:hunter2'}}",
        "kafka: {brokers: '127.0.0.1:1'}\nhttp: {basic_auth: 'me:hunter2'}",
        "kafka: {brokers: '127.0.0.1:1'}\nhttp: {bearer_token_file: hunter2}",
        "kafka: {brokers: '127.0.0.1:1'}\nhttp: {tls: {certificate_file: hunter2, key_file: k}}",
    ],
)
def test_a_secret_in_the_wrong_place_is_not_shown(tmp_path, section):
    rest = f"state: {{dir: {tmp_path}/state}}\nmonitors: [{{name: m, scores: {{topic: t}}}}]"
    (path := tmp_path / "c.yaml").write_text(f"{section}\n{rest}")
    assert "hunter2" not in cutoffd("run", "--config", path, status=2).stderr
