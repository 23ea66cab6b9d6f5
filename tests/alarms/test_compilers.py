"""Compiled code is correct, so it must pass, except where a compiler's unwind data is known to be inexact."""
import re
import unittest

import compiled
import functions

SPARC = ["sparc32", "sparc64"]
POWERPC = ["ppc32", "ppc64", "ppc64le"]
LEVELS = ["-O0", "-O2"]


def after(instruction):
    return f"({instruction})[^;]*;[^;]*$"


def wrong_values(case):
    """What the findings say that an unwinder gets wrong, each with the instructions up to the one that is blamed."""
    for finding in case["findings"]:
        end = [line["address"] for line in finding["listing"]].index(finding["pc"]) + 1
        code = "; ".join(line["text"] for line in finding["listing"][:end])
        for place in finding["place"].split(", "):
            yield place, code


class Compilers(unittest.TestCase):
    def each_case(self, compiler, targets, levels):
        builds = [(target, compiler(target, level)) for target in targets for level in levels]
        for (target, command), cases in zip(builds, compiled.judge_all(builds)):
            self.assertEqual(len(cases), functions.FAMILIES * functions.FAMILY_SIZE)
            passed = sum(case["status"] == "pass" for case in cases.values())
            print(f"{target}, {' '.join(command)}: {passed} of {len(cases)} pass")
            for name, case in cases.items():
                yield target, f"{' '.join(command)}: {name}", case

    def assert_only(self, case, known):
        """`known` has, for each place that may be wrong, a pattern for the code up to the blamed instruction."""
        self.assertNotEqual(case["status"], "unchecked", case)
        self.assertLessEqual({finding["rule"] for finding in case["findings"]}, {"unwind"}, case)
        for place, code in wrong_values(case):
            self.assertTrue(any(re.fullmatch(where, place) and re.search(pattern, code)
                                for where, pattern in known.items()), f"{place} at {code}")

    def test_gcc_passes_but_for_two_faults_of_its_own(self):
        known = {
            # In a leaf that keeps registers in FP ones, the CFA is reset at another's restore, before r15's.
            "s390x": {"sp": after(r"lgdr %r(1[0-4]|[6-9]),")},
            # In a frame that is realigned through r10, the slots are still sought from rbp after it is restored.
            "x86_64": {r"rb[xp]|r1[2-5]": r"(pop rbp|leave); lea rsp, \[r10 - 8\]$"},
        }
        targets = sorted(compiled.MACHINES.keys() - {*SPARC, *compiled.NEWCOMERS, "riscv64"})
        for target, name, case in self.each_case(compiled.gcc, targets, LEVELS):
            with self.subTest(name):
                self.assert_only(case, known.get(target, {}))

    def test_gcc_on_riscv_is_wrong_only_where_it_saves_a_register_below_sp(self):
        """Where a large frame is made in two steps, the first can be too short for the last FP register."""
        for _, name, case in self.each_case(compiled.gcc, ["riscv64"], LEVELS):
            with self.subTest(name):
                self.assertNotEqual(case["status"], "unchecked", case)
                wrong = dict(wrong_values(case))
                if wrong:
                    saved = re.search(r"fsd (fs\d+), -8\(sp\)$", wrong.get("below sp", ""))
                    self.assertTrue(saved, wrong)
                    self.assertLessEqual(wrong.keys(), {"below sp", saved[1]})

    def test_clang_passes_where_its_unwind_data_is_exact(self):
        for _, name, case in self.each_case(compiled.clang, [*SPARC, "x86_64"], LEVELS):
            with self.subTest(name):
                self.assertEqual(case["status"], "pass", case)

    def test_gcc_on_sparc_is_wrong_only_once_it_has_left_its_frame(self):
        known = {"sp": after(r"restore|return|rett|(add|sub) %sp, [^;]*%sp"),
                 "return address": r"call [^;]*;[^;]*%o7$"}  # a leaf's tail call
        for _, name, case in self.each_case(compiled.gcc, SPARC, LEVELS):
            with self.subTest(name):
                self.assert_only(case, known)

    def test_clang_gets_the_cfa_wrong_in_each_function_that_has_a_frame(self):
        known = {
            # Epilogues have no rules.
            "s390x": {"sp": r"; (br|jg) [^;]*$"},
            # A prologue's rules also come after all of it, or right after the landing pad.
            "aarch64": {"sp": after(r"sp, sp,|\]!|\[sp\], |hint #0x22")},
        }
        # The rules come too early or too late, and a leaf has none for what it keeps in the red zone.
        known |= dict.fromkeys(POWERPC, {"sp": after(r"(st[wd]ux?|addi|ld|mr) r1,|(lwz|ld) r3[01],|mflr"),
                                         r"[rf](1[4-9]|[23]\d)|v[23]\d|cr[234]": ""})
        for target, name, case in self.each_case(compiled.clang, known, ["-O2"]):
            with self.subTest(name):
                self.assert_only(case, known[target])
                self.assertEqual("sp" in dict(wrong_values(case)), case.get("frame_size", 0) > 0, case)

    def test_clang_on_loongarch_has_only_the_rules_of_its_prologues(self):
        """So they also cover the epilogue, and any path without a frame that is laid out after the prologue."""
        epilogue = after(r"addi?\.d \$sp,|ld\.d \$fp,")
        for _, name, case in self.each_case(compiled.clang, ["loongarch64"], ["-O2"]):
            with self.subTest(name):
                has_frame = case.get("frame_size", 0) > 0
                self.assert_only(case, {"sp": epilogue if has_frame else after(r"\bb\w* ")})
                self.assertTrue(case["findings"] or not has_frame, case)
