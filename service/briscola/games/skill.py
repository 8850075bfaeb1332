"""How a game's places change ratings. `bench/ratings.py` is where these parameters come from."""

from collections.abc import Sequence

from openskill.models import PlackettLuce

from briscola.store.ratings import Standing

MODEL = PlackettLuce(mu=1500.0, sigma=200.0, beta=250.0, tau=4.0)
SETTLED_SIGMA = 110.0
NEWCOMER = Standing(MODEL.mu, MODEL.sigma, round(MODEL.mu), settled=False, tallies={})


def after_game(standings: Sequence[Standing], places: Sequence[int]) -> list[Standing]:
    teams = [[MODEL.rating(standing.mu, standing.sigma)] for standing in standings]
    rated = MODEL.rate(teams, ranks=[float(place) for place in places])
    size, shared = str(len(places)), list(places).count(1) > 1
    updated = []
    for standing, (rating,), place in zip(standings, rated, places, strict=True):
        played, won, drawn = standing.tallies.get(size, (0, 0, 0))
        tally = [played + 1, won + (place == 1 and not shared), drawn + (place == 1 and shared)]
        settled = standing.settled or rating.sigma <= SETTLED_SIGMA
        updated.append(
            Standing(rating.mu, rating.sigma, round(rating.mu), settled, standing.tallies | {size: tally})
        )
    return updated
