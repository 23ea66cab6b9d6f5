"""Saved reports made in Python, so that tests of the formats choose every byte of what is rendered."""
import json

import support

SCHEMA = json.loads((support.ROOT / "reports/report.schema.json").read_text())

# Markup of every format, a terminal escape, a line break, a change of direction, and (as surrogates) invalid UTF-8.
HOSTILE = ("</script><img src=x onerror=alert(1)>&amp;]]>\"'|`*_[a](b)\\ # SKIP %0A"
           "\x1b[2J\x01\n::error::\u202e\udcff\udcc0é")


def finding(place="q3", rule="register", **more):
    listing = [{"address": "0x1054", "label": "+0x54", "text": "ldp d0, d1, [sp, #96]"},
               {"address": "0x1058", "label": "+0x58", "text": "ldp d2, d3, [sp, #112]", "source": "emit/a.c:40",
                "guilty": True}]
    return {"rule": rule, "message": f"{place} was not preserved", "place": place, "pc": "0x1058",
            "details": ["expected 0x5d1c", "actual   0x0000"], "listing": listing} | more


def case(name, *findings, target="aarch64", oracle="abi/resolver", **more):
    return {"id": f"{target}/{oracle}/{name}", "target": target, "profile": None, "oracle": oracle,
            "status": "fail" if findings else "pass", "rounds": 16, "findings": list(findings), "code_size": 96,
            "instructions": 24} | more


def unchecked(name, reason="the engine lacks vzeroupper", **more):
    return case(name, status="unchecked", reason=reason, **more)


def hostile_cases():
    line = {"address": "0x10", "label": HOSTILE, "text": HOSTILE, "source": HOSTILE + ":7", "guilty": True}
    bad = finding(HOSTILE, HOSTILE, details=[HOSTILE], listing=[line])
    names = {"target": "t" + HOSTILE, "oracle": "o" + HOSTILE, "profile": HOSTILE, "stub": HOSTILE}
    return [case("passes", frame=[[-8, 8, HOSTILE]], rules_not_applied=[HOSTILE], **names),
            case("fails", bad, replay=HOSTILE, frame=[[-8, 8, HOSTILE]], **names), unchecked("stuck", HOSTILE, **names)]


def report(cases, **more):
    """The file's bytes."""
    header = {"format": 1, "subject": "stub.elf", "command": "check stub.elf", "versions": ["trampcheck 0.1.0"],
              "seed": "1", "rounds": 16, "shard": {"index": 1, "count": 1}, "planned": len(cases)}
    return json.dumps(header | more | {"cases": cases}, ensure_ascii=False).encode(errors="surrogateescape")
