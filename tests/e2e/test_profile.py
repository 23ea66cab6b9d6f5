"""trampcheck profile: layouts from the DWARF of a small fork of Mono, and of the installed one."""
import json

from support import TestCase, judge, tool, trampcheck

# Against Mono 6.8, the vtable has moved its context and keeps its flag in a bit-field, and the LMF has grown.
FORK = """
#include <ucontext.h>
typedef ucontext_t MonoContext;
typedef struct { void *vtable, *synchronisation; } MonoObject;
typedef struct { void *class_vtable, *method_inst, *infos[]; } MonoMethodRuntimeGenericContext;
typedef struct { void *klass; unsigned rank : 10, initialized : 1; char more[100]; void *CONTEXT; } MonoVTable;
typedef struct {
    void *previous_lmf, *added, *lmf_addr, *method;
    long ebp, eip, pregs[6], gregs[REGISTERS];
    double fregs[16];
} MonoLMF;
typedef struct { MonoObject object; void *method_ptr, *invoke_impl, *target; } MonoDelegate;
MonoObject a; MonoMethodRuntimeGenericContext b; MonoVTable c; MonoLMF d; MonoDelegate e; MonoContext f;
"""


class Profile(TestCase):
    def fork(self, context="runtime_generic_context", registers=16, debug="-g"):
        path = self.folder / "a fork é.o"
        tool("s390x-linux-gnu-gcc", debug, "-c", f"-DCONTEXT={context}", f"-DREGISTERS={registers}", "-o", path,
             self.write("fork.c", FORK))
        return path

    def test_a_forks_layouts_are_derived_and_its_differences_listed(self):
        run = trampcheck("profile", self.fork())
        self.assert_status(run, 0)
        profile = json.loads(run.stdout)
        section = profile["targets"]["s390x"]
        self.assertEqual(profile["extend"], "mono-6.8")
        self.assertEqual(section["layouts"]["vtable"], {"size": 120, "initialized": 9, "rgctx": 112})
        self.assertEqual(section["names"], {"initialized_mask": "0x20"})
        self.assertEqual(section["layouts"]["lmf"]["r0-r15"], 96)
        self.assertIn("vtable.rgctx is 112, not 56", run.stderr)
        self.assertNotIn("lmf.previous", run.stderr)
        self.assertRegex(run.stderr, "not derived.*regs.size")

    def test_the_derived_profile_judges_code_by_the_forks_offsets(self):
        derived, dump = self.folder / "fork.json", self.folder / "stub.dump"
        self.assert_status(trampcheck("profile", self.fork(), "--output", derived), 0)
        choice = ["mono/rgctx-fetch", "--target", "s390x"]
        self.assert_status(judge("run", *choice, "mono/class-init", "--profile", derived), 0)
        for made_for, status in ((derived, 0), ("mono-6.8", 1)):
            self.assert_status(trampcheck("emit", *choice, "--profile", made_for, "--set", "slot=1",
                                          "--set", "method_context=0", "--output", dump), 0)
            self.assert_status(trampcheck("check", dump, "--profile", derived), status)

    def test_a_renamed_member_is_refused_until_a_base_names_it(self):
        fork = self.fork(context="contexts")
        self.assert_refused(trampcheck("profile", fork), fork, "has no member 'runtime_generic_context'", "c_names")
        base = self.write("base.json", {"format": 1, "extend": "mono-6.8",
                                        "c_names": {"vtable": {"rgctx": "MonoVTable.contexts"}}})
        run = trampcheck("profile", fork, "--profile", "base.json", cwd=self.folder)
        self.assert_status(run, 0)
        self.assertEqual(json.loads(run.stdout)["extend"], str(base.resolve()))
        self.assertIn("vtable.rgctx is 112", run.stderr)

    def test_what_would_leave_a_wrong_offset_is_refused(self):
        self.assert_refused(trampcheck("profile", self.fork(registers=10)), "'MonoLMF.gregs' has 80 bytes")
        self.assert_refused(trampcheck("profile", self.fork(debug="-g0")), "no DWARF")
        fork = self.fork()
        for c_names, message in (({"rgtcx": "MonoVTable.klass"}, "did you mean 'rgctx'?"),
                                 ({"rgctx": "MonoVTable.rank"}, "is a bit-field")):
            base = self.write("base.json", {"format": 1, "extend": "mono-6.8", "c_names": {"vtable": c_names}})
            self.assert_refused(trampcheck("profile", fork, "--profile", base), "base.json", message)
        self.assert_refused(trampcheck("profile", fork, "--output", fork), fork)

    def test_the_built_in_profile_agrees_with_debians_mono(self):
        run = trampcheck("profile", "/usr/lib/debug/usr/bin/mono-sgen")
        self.assert_status(run, 0)
        self.assertIn("all agree with mono-6.8", run.stderr)
