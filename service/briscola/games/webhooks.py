"""Setting a webhook, and seeing how it is doing."""

import base64
import secrets

from briscola.games import access, addresses
from briscola.games.errors import Refusal, invalid
from briscola.games.service import Service
from briscola.games.views import Json
from briscola.store import deliveries, webhooks
from briscola.store.callers import Credential

SECRET_PREFIX = "whsec_"
_RECENT = 20


def set_webhook(service: Service, credential: Credential, url: str) -> Json:
    with service.db.session() as session:
        owner_id = access.owner_id_of(access.identify(service, session, credential))
        try:
            addresses.read_url(url, service.settings.webhook_allow_private)
        except ValueError as error:
            raise invalid({"pointer": "#/url", "detail": str(error)}) from None
        secret = SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
        with session.transaction():
            webhook = webhooks.put(session, owner_id, url, secret)
            deliveries.retry_now(session, owner_id)
    return {"url": webhook.url, "secret": webhook.secret}


def read_webhook(service: Service, credential: Credential) -> Json:
    with service.db.session() as session:
        owner_id = access.owner_id_of(access.identify(service, session, credential))
        webhook = webhooks.get(session, owner_id)
        if webhook is None:
            raise Refusal("not_found", "You have no webhook: PUT /v1/me/webhook sets one.")
        # Counted first, so that with none pending the list shows how each delivery ended.
        pending = deliveries.count_pending(session, owner_id)
        recent = deliveries.recent(session, owner_id, _RECENT)
    attempted = [
        (delivery.attempted_at, delivery.error or "") for delivery in recent if delivery.attempted_at
    ]
    error = (max(attempted)[1] or None) if attempted else None
    return {
        "url": webhook.url,
        "status": "disabled" if webhook.disabled_at else "failing" if error else "active",
        "pending": pending,
        "last_error": error,
        "deliveries": [delivery._asdict() | {"status": _status(delivery)} for delivery in recent],
    }


def remove_webhook(service: Service, credential: Credential) -> None:
    with service.db.session() as session:
        webhooks.remove(session, access.owner_id_of(access.identify(service, session, credential)))


def _status(delivery: deliveries.Delivery) -> str:
    return "pending" if delivery.next_attempt_at else "failed" if delivery.error else "delivered"
