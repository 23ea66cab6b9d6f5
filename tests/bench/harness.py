"""What one would write without trampcheck: abi/resolver's register and stack checks for AArch64, on python3-unicorn."""
import random

import unicorn
from unicorn import arm64_const as arm64

PAGE = 0x1000
STACK, STACK_SIZE = 0x70000000, 0x4000
CALLERS_SP = STACK + STACK_SIZE - 0x800
CALLER, TARGET = 0x60000100, 0x60000200
TRAP = (0xd4200000).to_bytes(4, "little")
COMPARED, SCRIBBLED = 256, 256

X = [getattr(arm64, f"UC_ARM64_REG_X{number}") for number in range(31)]
Q = [getattr(arm64, f"UC_ARM64_REG_Q{number}") for number in range(32)]
LOW, ALL = (1 << 64) - 1, (1 << 128) - 1
KEPT = [(register, ALL) for register in X[:9] + X[19:] + Q[:8]] + [(register, LOW) for register in Q[8:16]]


class Harness:
    def __init__(self, code, address, helper):
        self.address, self.helper = address, helper
        self.random = random.Random(1)
        self.cpu = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
        for page in {place & -PAGE for place in (address, address + len(code), helper, TARGET)}:
            self.cpu.mem_map(page, PAGE, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self.cpu.mem_map(STACK, STACK_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        for place, content in (address, code), (helper, TRAP), (TARGET, TRAP):
            self.cpu.mem_write(place, content)
        self.cpu.reg_write(arm64.UC_ARM64_REG_CPACR_EL1, 3 << 20)
        self.cpu.hook_add(unicorn.UC_HOOK_INTR, lambda cpu, number, data: cpu.emu_stop())

    def run_to(self, start, end):
        self.cpu.emu_start(start, 0)
        assert self.cpu.reg_read(arm64.UC_ARM64_REG_PC) == end

    def act_as_helper(self, entry):
        cpu, bits = self.cpu, self.random.getrandbits
        sp, back = cpu.reg_read(arm64.UC_ARM64_REG_SP), cpu.reg_read(X[30])
        assert sp % 16 == 0
        for register in X[1:19] + X[30:]:
            cpu.reg_write(register, bits(64))
        for number, register in enumerate(Q):
            cpu.reg_write(register, bits(64) << 64 | entry[register] & LOW if 8 <= number < 16 else bits(128))
        cpu.mem_write(sp - SCRIBBLED, self.random.randbytes(SCRIBBLED))
        cpu.reg_write(X[0], TARGET)
        return back

    def round(self):
        cpu, bits = self.cpu, self.random.getrandbits
        entry = {register: bits(64) for register in X} | {register: bits(128) for register in Q} | {X[30]: CALLER}
        for register, value in entry.items():
            cpu.reg_write(register, value)
        cpu.reg_write(arm64.UC_ARM64_REG_SP, CALLERS_SP)
        frame = self.random.randbytes(COMPARED)
        cpu.mem_write(CALLERS_SP, frame)
        self.run_to(self.address, self.helper)
        self.run_to(self.act_as_helper(entry), TARGET)
        for register, mask in KEPT:
            assert (cpu.reg_read(register) ^ entry[register]) & mask == 0
        assert cpu.reg_read(arm64.UC_ARM64_REG_SP) == CALLERS_SP
        assert cpu.mem_read(CALLERS_SP, COMPARED) == frame
