import threading
from queue import SimpleQueue

from briscola.db.wakeup_sender import WakeupSender


def test_it_goes_on_after_a_batch_has_failed(caplog):
    tried = SimpleQueue()

    def send(batches):
        tried.put(batches)
        raise RuntimeError("unforeseen")

    sender = WakeupSender(send)
    for message in ("first", "second"):
        sender.add([("channel", message)])
        assert tried.get(timeout=20) == [("channel", f"{message}\n")]
    sender.close()
    assert [it.message for it in caplog.records] == ["wakeups could not be sent"] * 2


def test_closing_waits_for_a_batch_that_is_under_way_and_sends_the_rest():
    begun, may_end, sent = threading.Event(), threading.Event(), []

    def send(batches):
        begun.set()
        may_end.wait(20)
        sent.extend(batches)

    sender = WakeupSender(send)
    sender.add([("channel", "first")])
    assert begun.wait(20)
    sender.add([("channel", "second"), ("channel", "second")])
    threading.Timer(0.05, may_end.set).start()
    sender.close()
    assert sent == [("channel", "first\n"), ("channel", "second\n")]
