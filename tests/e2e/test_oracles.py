"""The built-in oracles as a whole, how cases are chosen, and the limits on users' JSON."""
import json
import resource

import jsonschema

import support
from support import judge, trampcheck

DATA = support.ROOT / "oracles/data"
UNBOX = ["--target", "aarch64", "--profile", "mono-6.8"]


def ids(*arguments):
    return trampcheck("list", "cases", *arguments).stdout.split("\n")[:-1]


class BuiltIn(support.TestCase):
    def test_every_file_follows_its_schema(self):
        schemas = {path.as_uri(): json.loads(path.read_text()) for path in DATA.glob("schemas/*.json")}
        for kind in "contract", "profile", "abi", "port":
            uri = (DATA / f"schemas/{kind}.json").as_uri()
            resolver = jsonschema.RefResolver(uri, schemas[uri], schemas)
            validator = jsonschema.Draft202012Validator(schemas[uri], resolver)
            paths = list(DATA.glob(f"{kind}s/**/*.json"))
            self.assertTrue(paths)
            for path in paths:
                with self.subTest(path.name):
                    validator.validate(json.loads(path.read_text()))

    def test_the_whole_matrix_passes_under_every_rule(self):
        run = judge("run")
        self.assert_status(run, 0)
        self.assertEqual({case["status"] for case in run.cases}, {"pass"})
        self.assertEqual([case["id"] for case in run.cases if case.get("rules_not_applied")], [])
        cells = {(case["target"], case["profile"], case["oracle"]) for case in run.cases}
        contracts = [f"mono/{path.stem}" for path in DATA.glob("contracts/mono/*.json")]
        self.assertLessEqual({(target, profile, oracle) for target in support.TARGETS
                              for profile in ("mono-3.2", "mono-6.8") for oracle in contracts}, cells)

    def test_a_branch_at_its_limit_is_short_and_one_step_past_it_is_not(self):
        for target, branch in (("s390x", "brcl"), ("ppc32", "b"), ("ppc64le", "b"), ("sparc64", "bicc"),
                               ("x86_64", "rel32"), ("aarch64", "b"), ("riscv64", "jal"), ("riscv64", "auipc"),
                               ("loongarch64", "b"),
                               ("loongarch64", "pcaddu18i")):
            cases = judge("run", "mono/unbox/boxed", "--target", target, "--profile", "mono-6.8").cases
            size = {case["id"].split("=")[-1][:-1]: case["code_size"] for case in cases}
            # SPARC's emitter chooses before it fills the delay slot, so backwards it gives up one step early.
            for side in "+" if target == "sparc64" else "+-":
                with self.subTest(target=target, side=side):
                    self.assertLess(size[f"{branch}{side}limit"], size[f"{branch}{side}past"])


class Choosing(support.TestCase):
    def test_a_pattern_takes_whole_parts_of_an_id_before_pieces_of_them(self):
        self.assertEqual({id.split("/")[0] for id in ids("ppc64", "--oracle", "mono/unbox")}, {"ppc64"})
        self.assertEqual({id.split("/")[0] for id in ids("pc64", "--oracle", "mono/unbox")}, {"ppc64", "ppc64le"})
        self.assertEqual({id.split("/")[0] for id in ids("sparc*/abi", "--oracle", "abi/function")},
                         {"sparc32", "sparc64"})

    def test_every_id_is_unique_and_takes_its_own_case(self):
        listed = ids("--target", "s390x")
        self.assertEqual(len(listed), len(set(listed)))
        self.assertEqual(ids(*listed[::97], "--target", "s390x"), listed[::97])

    def test_a_setting_that_nothing_uses_is_refused(self):
        self.assert_refused(trampcheck("run", "--oracle", "mono/rgctx-fetch", "--set", "slto=3"), "--set", "'slot'")
        self.assert_refused(trampcheck("run", "--oracle", "mono/rgctx-fetch", "--set", "slot=many"), "slot must be")


class Limits(support.TestCase):
    def refused(self, contract, *parts):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
            resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

        if isinstance(contract, dict):
            contract = {"format": 1, "extend": "mono/unbox"} | contract
        path = self.write("mine.json", contract)
        self.assert_refused(trampcheck("run", "--oracle", path, *UNBOX, preexec_fn=cap), "mine.json", *parts)

    def expecting(self, value, **others):
        return {"cases": [{"name": "boxed", "steps": [{"then": {"arg0": value}}]}]} | others

    def test_a_large_file(self):
        self.refused(" " * (17 << 20) + "{}", "larger than")

    def test_deep_nesting(self):
        self.refused("[" * 100000, "mine.json:1")
        self.refused(self.expecting("(" * 100000), "64 deep")
        self.refused(self.expecting("1" + "+1" * 100000), "64 deep")

    def test_things_that_refer_to_themselves(self):
        self.refused({"extend": "mine.json"}, "circle")
        self.refused(self.expecting("a", names={"a": "b", "b": "a"}), "refers to itself")

    def test_names_that_double(self):
        names = {f"n{i}": f"n{i + 1} + n{i + 1}" for i in range(25)} | {"n25": 1}
        self.refused(self.expecting("n0", names=names), "1000000 terms")

    def test_a_sweep_that_explodes(self):
        rows = {name: list(range(100)) for name in "abcdef"}
        self.refused({"cases": [{"name": "boxed", "for": rows}]}, "100000 cases")
