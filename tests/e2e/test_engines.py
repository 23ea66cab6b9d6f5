"""What a user sees of the two engines."""
import os

import support

SCALARS = ["rax", "rdi", "rsi", "rdx", "rcx", "r8", "r9"]
WIDE_RESOLVER = {"format": 1, "id": "my/wide-resolver", "extend": "abi/resolver",
                 "targets": {"x86_64": {"sets": {"vectors": "ymm0-ymm7"}}}}


def moves(move, bank):
    """The lines that save and that restore the vector arguments."""
    return ([f"{move} [rsp + {64 + 32 * n}], {bank}{n}" for n in range(8)],
            [f"{move} {bank}{n}, [rsp + {64 + 32 * n}]" for n in range(8)])


def xsave():
    """As glibc does it: clear the header, and name SSE and AVX."""
    mask = ["mov eax, 6", "xor edx, edx"]
    clear = [f"mov [rsp + {576 + 8 * n}], rdx" for n in range(8)]
    return mask + clear + ["xsave [rsp + 64]"], mask + ["xrstor [rsp + 64]"]


def resolver(save, restore):
    return "\n".join([
        ".intel_syntax noprefix", ".type stub, @function",
        "stub: push rbx", "mov rbx, rsp", "and rsp, -64", "sub rsp, 1024",
        *(f"mov [rsp + {8 * n}], {name}" for n, name in enumerate(SCALARS)), *save,
        "call fixup", "mov r11, rax",
        *restore, *(f"mov {name}, [rsp + {8 * n}]" for n, name in enumerate(SCALARS)),
        "mov rsp, rbx", "pop rbx", "jmp r11", ".size stub, . - stub", ".type fixup, @function", "fixup: ret"])


class Engines(support.TestCase):
    def check(self, vectors, *options):
        stub = support.link("x86_64", resolver(*vectors), self.folder / "stub")
        return support.judge("check", stub, "--symbol", "stub", "--bind", "helper=fixup", "--rounds", 1,
                             "--oracle", self.write("wide.json", WIDE_RESOLVER), *options)

    def test_avx_is_unchecked_on_unicorn_and_judged_on_qemu(self):
        for vectors in (moves("vmovaps", "ymm"), xsave()):
            run = self.check(vectors)
            self.assertEqual(run.status, 3, run.output)
            self.assertIn("--engine qemu", run.output)
            run = self.check(vectors, "--engine", "qemu")
            self.assertEqual(run.status, 0, run.output)
            self.assertEqual([case["engine"] for case in run.cases], ["qemu"])

    def test_saving_half_of_each_ymm_argument_never_passes(self):
        self.assertEqual(self.check(moves("movaps", "xmm")).status, 3)
        run = self.check(moves("movaps", "xmm"), "--engine", "qemu")
        self.assertEqual(run.status, 1, run.output)
        self.assertIn("bytes 16..31 differ", run.output)

    def test_a_missing_qemu_leaves_cases_unchecked_and_no_folder_behind(self):
        run = support.judge("run", "s390x/abi/function", "--engine", "qemu",
                            env={"PATH": str(self.folder), "TMPDIR": str(self.folder)})
        self.assertEqual(run.status, 3, run.output)
        self.assertIn("qemu-user", run.output)
        self.assertEqual(os.listdir(self.folder), [])


class Rounds(support.TestCase):
    def rounds(self, *arguments):
        run = support.judge(*arguments)
        self.assert_status(run, 0)
        return {(case["engine"], case["rounds"]) for case in run.cases}

    def test_a_sweep_on_qemu_runs_its_later_points_once_unless_asked(self):
        sweep = "run", "mono/class-init", "--target", "aarch64,loongarch64", "--profile", "mono-3.2"
        self.assertEqual(self.rounds(*sweep), {("unicorn", 16), ("qemu", 16), ("qemu", 1)})
        cases = support.judge(*sweep, "--engine", "qemu").cases
        self.assertEqual([case["id"] for case in cases if case["rounds"] == 16],
                         [f"{target}/mono-3.2/mono/class-init/{name}[form=jit]"
                          for target in ("aarch64", "loongarch64") for name in ("initialized", "uninitialized")])
        self.assertEqual(self.rounds(*sweep, "--rounds", 5), {("unicorn", 5), ("qemu", 5)})
        self.assertRegex(support.trampcheck(*sweep, "--markdown", "-").stdout, r"Rounds a case\W+1 to 16")

    def test_a_file_gets_the_usual_rounds(self):
        stub = self.link("loongarch64", ".globl f\n.type f, @function\nf: ret")
        self.assertEqual(self.rounds("check", stub, "--symbol", "f", "--oracle", "abi/function"), {("qemu", 16)})
