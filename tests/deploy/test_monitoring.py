"""A real Prometheus scrapes the service, and is asked for everything that the alerts and the dashboard name."""

import json
import re
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlencode

import pytest
import yaml

from support import CLASH, DEPLOY, MATCH, ROLL, UMPIRE, Json, call, free_port, redis_cli, run, server, wait

ALERTS = [rule for group in yaml.safe_load((DEPLOY / "alerts.yml").read_text())["groups"] for rule in group["rules"]]
PANELS = json.loads((DEPLOY / "dashboard.json").read_text())["panels"]
GROUPING = r"\bby \(([^)]*)\)"


@dataclass
class Prometheus:
    port: int
    scraped: int

    def api(self, path: str) -> Json:
        status, text = call(self.port, f"/api/v1/{path}")
        assert status == 200, text
        return json.loads(text)["data"]

    def query(self, expression: str) -> list[dict[str, str]]:
        expression = re.sub(r"\$__(rate_interval|range)", "5m", expression)
        return [series["metric"] for series in self.api(f"query?{urlencode({'query': expression})}")["result"]]

    def unknown(self, expression: str, text: str = "") -> list[str]:
        """Selectors that match no series, and labels that are grouped by or shown but that a series lacks."""
        labels = re.findall(r"\w+", " ".join(re.findall(GROUPING, expression)))
        labels += re.findall(r"\{\{ ?(?:\$labels\.)?(\w+)", text)
        bare = re.sub(rf"(\w+ )?{GROUPING}|\[[^]]*\]|\b(or|and|unless)\b", " ", expression)
        selectors = re.findall(r'\b[a-z_]\w*\b(?!\()(?:\{(?:"[^"]*"|[^}"])*\})?', bare)
        assert selectors, expression
        found = {selector: self.query(selector) for selector in selectors}
        lacking = {label for label in labels for each in found.values() for series in each if label not in series}
        return [selector for selector, series in found.items() if not series] + sorted(lacking)


def make_traffic(port: int, store_port: int, password: str) -> None:
    """A series with labels exists only after its first event."""
    assert call(port, ROLL, CLASH)[0] == call(port, f"{ROLL}/odds", CLASH)[0] == 200
    assert call(port, "/v1/matches", MATCH)[0] == 200
    redis_cli(store_port, password, "config", "set", "maxmemory", "1")
    assert call(port, "/v1/matches", MATCH)[0] == 503
    item = {"ruleset": "conquest-1", "resolution": "clash", **CLASH}
    assert call(port, "/v1/batch", {"requests": [item] * 256})[0] == 200
    assert call(port, ROLL, CLASH)[0] == 429


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Prometheus]:
    folder, password = tmp_path_factory.mktemp("monitoring"), secrets.token_hex()
    port, store_port, own = free_port(), free_port(), Prometheus(free_port(), free_port())
    config = (DEPLOY / "prometheus.yml").read_text().replace("umpire:9090", f"127.0.0.1:{own.scraped}")
    (folder / "prometheus.yml").write_text(config.replace("15s", "1s"))
    shutil.copy(DEPLOY / "alerts.yml", folder)
    env = {
        "UMPIRE_LISTEN": f"127.0.0.1:{port}",
        "UMPIRE_METRICS_LISTEN": f"127.0.0.1:{own.scraped}",
        "UMPIRE_REDIS_URL": f"redis://:{password}@127.0.0.1:{store_port}",
        "UMPIRE_RATE_LIMIT": "10",
    }
    redis = ["redis-server", f"{DEPLOY}/redis.conf", "--requirepass", password, "--bind", "127.0.0.1"]
    scraper = ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    with (
        server([*redis, "--port", str(store_port)], store_port, folder),
        server([UMPIRE], port, folder, env),
        server([*scraper, f"--web.listen-address=127.0.0.1:{own.port}"], own.port, folder),
    ):
        make_traffic(port, store_port, password)
        wait("Prometheus", lambda: call(own.port, "/-/ready")[0] == 200)
        wait("three scrapes", lambda: own.query('count_over_time(umpire_http_requests_total{status="429"}[5m]) >= 3'))
        yield own


def test_the_metrics_pass_promtool(prometheus: Prometheus) -> None:
    status, text = call(prometheus.scraped, "/metrics")
    assert status == 200
    run("promtool", "check", "metrics", stdin=text)


def test_prometheus_evaluates_every_alert(prometheus: Prometheus) -> None:
    health = {rule["name"]: rule["health"] for group in prometheus.api("rules")["groups"] for rule in group["rules"]}
    assert health == {alert["alert"]: "ok" for alert in ALERTS}


@pytest.mark.parametrize("alert", ALERTS, ids=lambda alert: alert["alert"])
def test_an_alert_reads_real_series_and_has_a_test_and_a_line_in_the_manual(
    prometheus: Prometheus, alert: Json
) -> None:
    assert not prometheus.unknown(alert["expr"], alert["annotations"]["summary"])
    assert f'alertname="{alert["alert"]}"' in (DEPLOY / "alerts.test.yml").read_text()
    assert f"`{alert['alert']}`" in (DEPLOY / "../docs/deployment.md").read_text()


@pytest.mark.parametrize("panel", PANELS, ids=lambda panel: panel["title"])
def test_a_panel_has_data(prometheus: Prometheus, panel: Json) -> None:
    for target in panel["targets"]:
        assert not prometheus.unknown(target["expr"], target["legendFormat"])
        assert prometheus.query(target["expr"])


def test_a_wrong_name_value_or_label_is_noticed(prometheus: Prometheus) -> None:
    assert prometheus.unknown("up or rate(umpire_rolls_total[5m])") == ["umpire_rolls_total"]
    assert prometheus.unknown('umpire_queued_jobs{queue="slow"} > 1') == ['umpire_queued_jobs{queue="slow"}']
    assert prometheus.unknown("sum by (code) (umpire_http_requests_total)", "{{path}}") == ["code", "path"]
