import random
import signal
import time

from harness import DAY
from harness.configs import simulated_monitor
from harness.daemon import cutoffd, figures

INSTALMENT_DAYS = 10
RATE = 0.5


def test_twenty_kills_during_ingest_change_no_figure(broker, run):
    topics = broker.create_topic(3), broker.create_topic(2)
    config = simulated_monitor(*topics)
    # The horizon is short, so that generations are sealed and dropped among the kills.
    config["labels"] |= {"maturity": "2d", "horizon": "12d"}
    config["windows"] = {"traffic": ["300d"], "quality": ["7d", "300d"]}
    ends = iter(range(int(time.time()) - 280 * DAY, int(time.time()), INSTALMENT_DAYS * DAY))

    def add_backlog():
        simulate = ["simulate", "--duration", f"{INSTALMENT_DAYS}d", "--end", next(ends)]
        simulate += ["--rate", RATE, "--labeled", 0.3, "--label-delay", "2d"]
        cutoffd(*simulate, *broker.destination(*topics))
        broker.send(topics[0], [b"not json"] * 5)
        return INSTALMENT_DAYS * DAY * RATE

    chance = random.Random(20)
    written = add_backlog()
    victim = run(config, checkpoint_interval="20ms")
    resumed_at = []
    for _ in range(20):
        resumed_at.append(victim.report()["counts"]["scores"])
        victim.wait_for_log("connected to")
        # A slow machine gets longer, until it has stored something.
        time.sleep(chance.uniform(0.02, 0.25) * resumed_at.count(resumed_at[-1]) ** 2)
        victim.stop(signal.SIGKILL)
        # So that the next kill falls within the ingest too, on a machine of any speed.
        if written - resumed_at[-1] < INSTALMENT_DAYS * DAY * RATE:
            written += add_backlog()
        victim.start()
    print("scores at each start:", resumed_at)
    assert resumed_at == sorted(resumed_at)
    assert len(set(resumed_at)) > 5

    undisturbed = run(config, name="undisturbed")
    total = undisturbed.settled()["counts"]["scores"]
    victim.settled(scores=total)

    def stalls(report):
        # The simulated traffic ended months ago.
        return [e for e in report["alerts"] if e["alert"] == "scores_stalled"]

    def at_one_clock():
        expected, actual = undisturbed.report(), victim.report()
        both_judged = stalls(expected) and stalls(actual)
        return both_judged and expected["clock"] == actual["clock"] and (expected, actual)

    expected, actual = victim.wait(at_one_clock, "the clocks to meet")
    assert figures(actual) == figures(expected)
    assert stalls(actual) == stalls(expected)
    assert expected["counts"]["rejected"]["expired"] == 0
