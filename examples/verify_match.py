"""Check an Umpire match log, or records with receipts, by the algorithms of docs/trust.md.

It shares no code with the service. It checks the dice, the chains and the signatures, but not the rules of the game.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeAlias

import jwt
import rfc8785
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

Json: TypeAlias = Any


class VerificationError(Exception):
    """The evidence does not hold. The message names the place."""


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise VerificationError(problem)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Name the place of a failure. A file may have any shape, so a wrong one is a failure too."""
    try:
        yield
    except (VerificationError, jwt.PyJWTError, OSError) as error:
        raise VerificationError(f"{place}: {error}") from error
    except KeyError as error:
        raise VerificationError(f"{place}: {error} is missing") from error
    except (ArithmeticError, AttributeError, RecursionError, TypeError, ValueError) as error:
        raise VerificationError(f"{place}: malformed ({error})") from error


def as_doubles(value: Json) -> Json:
    """Round large whole numbers as the service does, since rfc8785 refuses them."""
    if isinstance(value, dict):
        return {key: as_doubles(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_doubles(item) for item in value]
    return float(value) if isinstance(value, int) and abs(value) >= 2**53 else value


def digest(value: Json) -> str:
    return "sha256:" + sha256(rfc8785.dumps(as_doubles(value))).hexdigest()


def record_digest(record: Json) -> str:
    return digest({key: value for key, value in record.items() if key not in ("receipt", "discord")})


def signed_payload(token: str, typ: str, jwks: Json) -> Json:
    require(isinstance(token, str), "it is not text")
    header = jwt.get_unverified_header(token)
    require(header.get("typ") == typ, f"its typ is not {typ}")
    with at("JWKS"):
        keys = [jwt.PyJWK(key) for key in jwks["keys"] if key.get("kid") == header.get("kid")]
    require(bool(keys), "its key is not in the JWKS")
    # A signer's clock that is ahead of ours spoils nothing.
    return jwt.decode(token, keys[0], algorithms=["EdDSA"], options={"verify_iat": False})


def draw(seed: str, dice_sides: list[int]) -> Iterator[int]:
    keystream = Cipher(algorithms.ChaCha20(sha256(seed.encode()).digest(), bytes(16)), mode=None).encryptor()
    for sides in dice_sides:
        # The highest words would favour the low faces.
        while (word := int.from_bytes(keystream.update(bytes(4)), "little")) >= 2**32 - 2**32 % sides:
            pass
        yield word % sides + 1


def check_dice(record: Json) -> None:
    dice = sorted((die for entry in record["trail"] for die in entry.get("dice", [])), key=lambda die: die["index"])
    require([die["index"] for die in dice] == list(range(len(dice))), "its trail skips or repeats a die")
    faces = [die["face"] for die in dice]
    require(faces == record["dice"], "its dice are not those of its trail")
    if record["source"] != "supplied":
        drawn = draw(record["seed"], [int(die["sides"]) for die in dice])
        require(faces == list(drawn), "its dice do not follow from its seed")


def check_turn(record: Json) -> None:
    turn = record["match"]
    link = hashed = bytes.fromhex(turn["link"])
    for _ in range(int(turn["turn"])):
        hashed = sha256(hashed).digest()
    require(hashed.hex() == turn["commitment"], "its link does not lead to the commitment")
    if record["source"] != "supplied":
        require(record["source"] == "match", "its source is neither match nor supplied")
        seed = sha256(link + turn["nonce"].encode()).hexdigest()
        require(record["seed"] == seed, "its seed does not follow from its link and nonce")


def check_record(record: Json, jwks: Json) -> None:
    if "receipt" in record:
        with at("receipt"):
            signed = signed_payload(record["receipt"], "umpire-receipt+jwt", jwks)["record"]
        require(record_digest(record) == record_digest(signed), "it differs from its receipt")
    if "match" in record:
        check_turn(record)
    if "error" not in record:
        check_dice(record)


def check_chain(kind: str, entries: Json, end: Json, terms: Json) -> None:
    """Follow rolls or notes back from the signed head, so that the first to fail is one that was changed."""
    require(isinstance(entries, list), f"its {kind}s are not a list")
    for number, entry in enumerate(entries, 1):
        with at(f"{kind} {number}"):
            found = entry["match"]["turn"] if kind == "roll" else entry["number"]
            require(found == number, f"{kind} {found!r} stands in its place")
    require(len(entries) == end["count"], f"it has {counted(len(entries), kind)}, but its head counts {end['count']}")
    expected = end["digest"]
    for number, entry in reversed(list(enumerate(entries, 1))):
        with at(f"{kind} {number}"):
            found = record_digest(entry) if kind == "roll" else digest(entry)
            require(found == expected, "it was edited, or is of another match")
            expected = entry["match"]["previous"] if kind == "roll" else entry["previous"]
    require(expected == digest(terms), f"its {kind}s do not start from the match's terms")


def verify_log(log: Json, jwks: Json, commitment: str | None = None) -> Json:
    """Return the payload of an exported log's head, or raise VerificationError."""
    with at("log"):
        token = log["head"]
        with at("head"):
            head = signed_payload(token, "umpire-head+jwt", jwks)
        terms = head["match"]
        require(commitment in (None, terms["commitment"]), "its commitment is not the one that was announced")
        check_chain("roll", log["rolls"], head, terms)
        check_chain("note", log["notes"], head["notes"], terms)
        for number, roll in enumerate(log["rolls"], 1):
            with at(f"roll {number}"):
                for key in "id", "commitment":
                    require(roll["match"][key] == terms[key], f"its {key} is not the match's")
                require(roll["ruleset"]["id"] == terms["ruleset"]["id"], "its ruleset is not the match's")
                require(roll.get("house_rules") == terms.get("house_rules"), "its house rules are not the match's")
                check_record(roll, jwks)
    return head


def rule_changes(log: Json, head: Json) -> list[int]:
    """Return the turns that were rolled under other rules than the turn before, or than the match opened with."""
    digests = [holder["ruleset"]["digest"] for holder in (head["match"], *log["rolls"])]
    return [turn for turn in range(1, len(digests)) if digests[turn] != digests[turn - 1]]


def unit_remarks(log: Json) -> Iterator[str]:
    """Say where an enrolled unit was changed or passed over. That is no fault, but an organiser should look."""
    for turn, roll in enumerate(log["rolls"], 1):
        units = roll["match"].get("units", [])
        if any(unit.get("changed") for unit in units):
            yield f"Turn {turn} changed an enrolled unit."
        if any("name" not in unit for unit in units):
            yield f"Turn {turn} used a unit that is not enrolled."
    for number, note in enumerate(log["notes"], 1):
        if note.get("edited") and note["after_turn"] > 0:
            yield f"Note {number} edited a unit."


def verify_records(records: list[Json], jwks: Json, commitment: str | None = None) -> None:
    """Check loose records, each alone, or raise VerificationError. Only a log shows that none is missing."""
    require(bool(records), "there are no records")
    for number, record in enumerate(records, 1):
        with at(f"record {number}"):
            require(isinstance(record, dict) and "receipt" in record, "it is not a record with a receipt")
            check_record(record, jwks)
            require(commitment in (None, record.get("match", {}).get("commitment")), "it is not of the announced match")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def without_repeats(pairs: list[tuple[str, Json]]) -> Json:
    """Refuse a repeated key, which could show a reader one value and the digest another."""
    fields = dict(pairs)
    require(len(fields) == len(pairs), "an object repeats a key")
    return fields


def load(path: Path) -> Json:
    with at(str(path)):
        return json.loads(path.read_bytes(), object_pairs_hook=without_repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="an exported log, a record with a receipt, or a list of such records")
    parser.add_argument("jwks", type=Path, help="the service's /.well-known/jwks.json, fetched by you")
    parser.add_argument("--commitment", type=str.lower, metavar="HEX", help="the one announced before the first roll")
    arguments = parser.parse_args()
    try:
        found, jwks = load(arguments.file), load(arguments.jwks)
        if isinstance(found, dict) and ("head" in found or "rolls" in found):
            head = verify_log(found, jwks, arguments.commitment)
            receipts = sum("receipt" in roll for roll in found["rolls"])
            counts = (len(found["rolls"]), "roll"), (len(found["notes"]), "note"), (receipts, "receipt")
            print(f"The log holds: {', '.join(counted(*count) for count in counts)}.")
            for turn in rule_changes(found, head):
                print(f"The rules changed from turn {turn}.")
            for remark in unit_remarks(found):
                print(remark)
        else:
            records = found if isinstance(found, list) else [found]
            verify_records(records, jwks, arguments.commitment)
            print(f"Every receipt holds: {counted(len(records), 'record')}.")
    except VerificationError as error:
        # A library's message may quote the file, which must not add lines of its own.
        sys.exit("".join(char if char.isprintable() else " " for char in f"Not valid: {error}"))


if __name__ == "__main__":
    main()
