"""What one ID token can do, before and after its user signs out."""

import time
import unicodedata

import pytest

from briscola.worker import pruning
from support.client import ok, refused
from support.servers import sql
from support.signing_in import attempt, sign_in, works
from support.staging import earlier

pytestmark = pytest.mark.usefixtures("club")


def test_a_repeat_replaces_its_own_token_and_touches_no_other(local, provider):
    others = [sign_in(local, provider.token()) for _ in range(3)]
    same = provider.token()
    repeats = [sign_in(local, same) for _ in range(6)]
    assert [works(it) for it in others + repeats] == [True] * 3 + [False] * 5 + [True]


def test_a_signature_that_is_written_another_way_is_the_same_id_token(local, provider):
    same = provider.token()
    first = sign_in(local, same)
    again = attempt(local, same + "==")
    assert again.status_code == 401 or not works(first)


@pytest.mark.parametrize("ahead", [0, 30])
def test_a_used_id_token_is_refused_after_signing_out_everywhere(local, provider, ahead):
    used = provider.token(iat=int(time.time()) + ahead)
    sign_in(local, used)
    ok(sign_in(local, provider.token()).delete("/v1/me/tokens"))
    assert "signed out" in refused(attempt(local, used), "unauthenticated")["detail"]
    sign_in(local, provider.token(iat=int(time.time()) + ahead))


def test_so_is_a_refreshed_one_from_a_provider_whose_clock_is_ahead(local, provider):
    login = int(time.time()) + 30
    sign_in(local, provider.token(iat=login, auth_time=login))
    ok(sign_in(local, provider.token()).delete("/v1/me/tokens"))
    refused(attempt(local, provider.token(iat=login + 5, auth_time=login)), "unauthenticated")
    sign_in(local, provider.token(iat=login + 5, auth_time=login + 5))


def test_an_auth_time_of_zero_says_nothing(local, provider):
    ada = sign_in(local, provider.token())
    ok(ada.delete("/v1/me/tokens"))
    assert sign_in(local, provider.token(auth_time=0)).id == ada.id
    refused(attempt(local, provider.token(auth_time=0, iat=int(time.time()) - 60)), "unauthenticated")


def test_a_device_that_another_revokes_needs_a_new_id_token(local, provider):
    on_the_lost_phone, on_the_tablet = provider.token(), provider.token()
    sign_in(local, on_the_lost_phone)
    tablet = sign_in(local, on_the_tablet)
    ok(tablet.delete(f"/v1/me/tokens/{tablet.every('/v1/me/tokens')[0]['id']}"))
    refused(attempt(local, on_the_lost_phone), "unauthenticated")
    ok(tablet.delete("/v1/me/tokens/current"))
    assert not works(tablet) and works(sign_in(local, on_the_tablet))


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("a" * 41, "a" * 40),
        ("a" * 39 + " b", "a" * 39),
        (unicodedata.normalize("NFD", "ế" * 41), "ế" * 40),
        (" Ada\n\tLove\x00lace\u202e", "Ada Lovelace"),
        ("Expert bot", "Player"),
        ("\u3164", "Player"),
        (" ", "Player"),
    ],
    ids=range(7),
)
def test_a_name_never_stops_a_sign_in(local, provider, sent, kept):
    assert sign_in(local, provider.token(), name=sent).name == kept
    assert sign_in(local, provider.token(), name="b" * 500).name == kept


def test_any_times_that_a_provider_signs_can_be_stored(local, provider):
    assert works(sign_in(local, provider.token(iat=-(10**20), exp=10**20, auth_time=-(10**20))))


def test_an_id_token_is_remembered_only_until_it_has_expired_or_its_user_is_erased(local, provider):
    ada = sign_in(local, provider.token())
    sign_in(local, provider.token(exp=int(time.time()) + 9000))
    kept = "SELECT count(*) FROM used_id_tokens WHERE player_id = %s"
    sql(local.database_url, f"UPDATE used_id_tokens SET {earlier('1 hour', 'expires_at')}")
    while pruning.prune(local.service):
        pass
    assert sql(local.database_url, kept, ada.id) == [(1,)]
    ok(ada.delete("/v1/me"))
    assert sql(local.database_url, kept, ada.id) == [(0,)]
