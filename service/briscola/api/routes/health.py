from flask import Response

from briscola.api import problems
from briscola.api.call import Call
from briscola.api.document import Reply
from briscola.api.resource import Resource
from briscola.api.schemas.problem import Health
from briscola.games import health

resource = Resource("health", "For load balancers and monitors.")


@resource.operation("GET", "/healthz", {200: Reply("The process is up.", Health)}, auth="none")
def check_health(call: Call) -> Response:
    """Check that the process is up

    It does not touch the database, so use it to decide on restarts.
    """
    return call.reply({"status": "ok"})


@resource.operation(
    "GET", "/readyz", {200: Reply("It can serve games.", Health)}, auth="none", errors=["unavailable"]
)
def check_readiness(call: Call) -> Response:
    """Check that the database answers and is migrated

    Use it to decide whether to send this replica traffic.
    """
    if not health.is_ready(call.service):
        raise problems.unavailable("The database needs `briscola migrate`")
    return call.reply({"status": "ok"})
