"""The draw as docs/sampling.md defines it, in plain Python, with a sort."""

import hashlib
import math
import re
from collections import defaultdict
from fractions import Fraction

LOW = 2**32 - 1


def digest(text):
    return int.from_bytes(hashlib.md5(text.encode()).digest(), "little") >> 68


def as_text(value):
    if value is None or value != value:
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def number(key):
    if isinstance(key, tuple):
        return digest("|".join(as_text(x).replace("\\", "\\\\").replace("|", "\\|") for x in key))
    text = as_text(key)
    whole = re.fullmatch("0|-?[1-9][0-9]*", text) and -(2**63) <= int(text) < 2**63
    return int(text) if whole else digest(text)


def draw_hash(number, stream, seed):
    x = number ^ digest(f"{stream}:{seed}")
    x = (x & LOW) * 739982445 + (x >> 32) * 2146121005
    for multiplier in (1935289751, 1540483477):
        x = ((x ^ (x >> 32)) & LOW) * multiplier
    return x & LOW


def stratum_order(stream, seed):
    def order(stratum):
        text = as_text(stratum)
        identity = "-" if text is None else hashlib.md5(text.encode()).hexdigest()
        return digest(f"{digest(f'{stream}:{seed}')}:{identity}")

    return order


def largest_remainder(sizes, total, ties):
    exact = {name: Fraction(total * size, sum(sizes.values()) or 1) for name, size in sizes.items()}
    quotas = {name: math.floor(share) for name, share in exact.items()}
    ranked = sorted(sizes, key=lambda name: (quotas[name] - exact[name], ties(name)))
    for name in ranked[: total - sum(quotas.values())]:
        quotas[name] += 1
    return quotas


def in_draw_order(keys, strata, stream, seed):
    members = defaultdict(list)
    for key, stratum in zip(keys, strata, strict=True):
        members[stratum].append(key)
    for rows in members.values():
        rows.sort(key=lambda key: (draw_hash(number(key), stream, seed), number(key)))
    return members


def sample(keys, strata, n, seed):
    members = in_draw_order(keys, strata, "sample", seed)
    sizes = {stratum: len(rows) for stratum, rows in members.items()}
    quotas = largest_remainder(sizes, n, stratum_order("sample ties", seed))
    return {key for stratum, rows in members.items() for key in rows[: quotas[stratum]]}


def split(keys, strata, shares, seed):
    members = in_draw_order(keys, strata, "split", seed)
    weights = {name: round(share * 10**12) for name, share in shares.items()}
    names = sorted(shares, key=lambda name: (weights[name], name))
    totals = largest_remainder(weights, len(keys), names.index)
    parts = {}
    for place, name in enumerate(names, 1):
        free = {stratum: len(rows) for stratum, rows in members.items()}
        ties = stratum_order(f"split ties {place}", seed)
        for stratum, quota in largest_remainder(free, totals[name], ties).items():
            parts |= dict.fromkeys(members[stratum][:quota], name)
            del members[stratum][:quota]
    return [parts[key] for key in keys]


def folds(keys, strata, k, seed):
    members = in_draw_order(keys, strata, "folds", seed)
    dealt = {}
    for stratum in sorted(members, key=stratum_order("folds ties", seed)):
        rows = members[stratum]
        places = sorted((len(dealt) + i) % k + 1 for i in range(len(rows)))
        dealt |= zip(rows, places, strict=True)
    return [dealt[key] for key in keys]
