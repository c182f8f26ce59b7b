"""What can be checked of the packages and deployments with no container engine or cluster."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from harness import CUTOFFD, ROOT
from harness.daemon import cutoffd

DEPLOY = ROOT / "deploy"


def tool(*command, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_an_installation_works_away_from_the_checkout(tmp_path):
    tool("cmake", "--install", Path(CUTOFFD).parent, "--prefix", tmp_path)
    program, config = tmp_path / "bin/cutoffd", "share/doc/cutoffd/config/cutoffd.yaml"
    tool(program, "simulate", "--rate", "0.01", "--scores", "s.csv", cwd=tmp_path)
    assert "ROC AUC" in tool(
        program, "replay", "-c", config, "--scores", "s.csv", "--html", "r.html", cwd=tmp_path
    )
    assert len(list(tmp_path.glob("share/cutoffd/grafana/dashboards/*.json"))) == 3

    def completions(*words):
        script = f". share/bash-completion/completions/cutoffd; COMP_WORDS=(x {' '.join(words)})"
        script += f'; COMP_CWORD={len(words)}; _cutoffd {program}; echo "${{COMPREPLY[@]}}"'
        return tool("bash", "-c", script, cwd=tmp_path).split()

    assert completions("check", "--s") == ["--sample"]
    manual = (tmp_path / "share/man/man1/cutoffd.1").read_text()
    assert set(completions("''")) == set(re.findall(r"^\.TP\n\.B (\w+)", manual, re.MULTILINE))


def test_the_unit_is_valid_and_hardened(tmp_path):
    unit = tmp_path / "cutoffd.service"
    unit.write_text(
        (DEPLOY / "package/cutoffd.service").read_text().replace("/usr/bin/cutoffd", CUTOFFD)
    )
    tool("systemd-analyze", "verify", "--man=no", unit)
    tool("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)


def test_compose_publishes_only_the_monitoring_side_and_only_on_loopback(tmp_path):
    cutoffd("check", "--config", DEPLOY / "docker/cutoffd.yaml")
    for name in ("docker/prometheus.yml", "prometheus/rules.yml"):
        shutil.copy(DEPLOY / name, tmp_path)
    tool("promtool", "check", "config", tmp_path / "prometheus.yml")
    tool("amtool", "check-config", DEPLOY / "docker/alertmanager.yml")
    services = json.loads(
        tool("docker-compose", "-f", DEPLOY / "docker/compose.yaml", "config", "--format", "json")
    )["services"]
    assert "ports" not in services["cutoffd"]
    assert {port["host_ip"] for s in services.values() for port in s.get("ports", [])} == {
        "127.0.0.1"
    }
    mounts = [v for s in services.values() for v in s.get("volumes", []) if v["type"] == "bind"]
    assert all(Path(mount["source"]).exists() for mount in mounts)


def test_the_chart_renders_a_valid_config_and_the_shipped_rules_and_dashboards(
    tmp_path, monkeypatch
):
    def rendered(*settings):
        text = tool(
            "helm", "template", "risk", DEPLOY / "helm/cutoffd", *(f"--set={s}" for s in settings)
        )
        return {
            (d["kind"], d["metadata"]["name"].removeprefix("risk-cutoffd")): d
            for d in yaml.safe_load_all(text)
        }

    tool("helm", "lint", DEPLOY / "helm/cutoffd")
    objects = rendered(
        "tokenSecret=t",
        "tlsSecret=s",
        "extraVolumes[0].name=b",
        "extraVolumeMounts[0].name=b",
        "filesSecret=f",
        "environmentSecret=e",
        "storage.className=c",
    )
    (tmp_path / "c.yaml").write_text(objects["ConfigMap", ""]["data"]["cutoffd.yaml"])
    monkeypatch.setenv("POD_NAME", "risk-cutoffd-0")
    cutoffd("check", "--config", tmp_path / "c.yaml")
    assert objects["PrometheusRule", ""]["spec"] == yaml.safe_load(
        (DEPLOY / "prometheus/rules.yml").read_text()
    )
    boards = {
        f"cutoffd-{path.name}": path.read_text()
        for path in DEPLOY.glob("grafana/dashboards/*.json")
    }
    assert objects["ConfigMap", "-dashboards"]["data"] == boards
    assert objects["NetworkPolicy", ""]["spec"]["ingress"][0]["from"]
    assert "ingress" not in rendered("networkPolicy.scrapers=null")["NetworkPolicy", ""]["spec"]
    pod = objects["StatefulSet", ""]["spec"]["template"]["spec"]
    [container] = pod["containers"]
    assert {m["name"] for m in container["volumeMounts"]} == {"state"} | {
        v["name"] for v in pod["volumes"]
    }
    assert container["readinessProbe"]["httpGet"]["scheme"] == "HTTPS"
    assert {"StatefulSet", "Service", "ServiceMonitor"} <= {kind for kind, _ in objects}
