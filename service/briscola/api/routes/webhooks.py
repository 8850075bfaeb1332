from flask import Response

from briscola.api.call import Call
from briscola.api.document import Reply, json_content
from briscola.api.resource import Resource
from briscola.api.schemas.accounts import Notice, Webhook, WebhookSecret
from briscola.api.schemas.requests import WebhookTarget
from briscola.games import webhooks

resource = Resource("webhooks", "Being told of your turn while you are not connected.")

DELIVERY = {
    "operationId": "receive_notice",
    "summary": "What your receiver is sent",
    "description": "Signed as Standard Webhooks sets out, and sent at least once: a retry keeps its `webhook-id`.",
    "parameters": [
        {"name": f"webhook-{name}", "in": "header", "required": True, "schema": {"type": "string"}}
        for name in ("id", "timestamp", "signature")
    ],
    "requestBody": {"required": True, "content": json_content(Notice)},
    "responses": {
        "2XX": {"description": "Delivered. Anything else is tried again, with growing gaps."},
        "410": {"description": "Disables the webhook."},
    },
}


@resource.operation(
    "PUT", "/v1/me/webhook", {200: Reply("The webhook and its secret.", WebhookSecret)}, body=WebhookTarget
)
def set_webhook(call: Call) -> Response:
    """Set your webhook

    It is told when a game starts, when it is your turn, when your time is nearly up, when a game
    finishes or is cancelled, and of a rematch. An app key with no `Briscola-Player` sets one for all of its
    users. Repeating the call keeps the secret, turns a disabled webhook on again, and sends what is pending
    at once.
    """
    return call.reply(webhooks.set_webhook(call.service, call.credential, call.body["url"]))


@resource.operation("GET", "/v1/me/webhook", {200: Reply("The webhook.", Webhook)}, errors=["not_found"])
def get_webhook(call: Call) -> Response:
    """See how deliveries are going

    The latest deliveries, and why any failed.
    """
    return call.reply(webhooks.read_webhook(call.service, call.credential))


@resource.operation("DELETE", "/v1/me/webhook", {204: Reply("You have no webhook now.")})
def delete_webhook(call: Call) -> Response:
    """Remove your webhook

    Its secret and its pending deliveries go with it. Repeating it is harmless.
    """
    webhooks.remove_webhook(call.service, call.credential)
    return call.reply_nothing()
