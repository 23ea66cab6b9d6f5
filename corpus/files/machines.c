/* The table of ELF machines. */
#include "corpus/files/machines.h"

#include "base/arena.h"

#include <string.h>

enum { ELFV1 = 1, ELFV2 = 2 }; /* in e_flags; zero, as in qemu's cores, leaves it to the byte order */
enum { LARCH_32_PCREL = 99 };  /* glibc 2.36 lacks its name */

/* clang-format off */
#define SPARC_RELOCATIONS(word) {R_SPARC_RELATIVE, word, R_SPARC_GLOB_DAT, R_SPARC_JMP_SLOT, R_SPARC_DISP32}
#define SPARC_BRANCH {4, 0x30800000 /* ba,a */, 22, 0}
#define PPC64_RELOCATIONS {R_PPC64_RELATIVE, R_PPC64_ADDR64, R_PPC64_GLOB_DAT, R_PPC64_JMP_SLOT, R_PPC64_REL32}

static const tramp_machine machines[] = {
    {"x86_64", "x86_64-linux-gnu-ld", EM_X86_64, 8, false,
     {R_X86_64_RELATIVE, R_X86_64_64, R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT, R_X86_64_PC32},
     .landing_property = GNU_PROPERTY_X86_FEATURE_1_AND},
    {"aarch64", "aarch64-linux-gnu-ld", EM_AARCH64, 8, false,
     {R_AARCH64_RELATIVE, R_AARCH64_ABS64, R_AARCH64_GLOB_DAT, R_AARCH64_JUMP_SLOT, R_AARCH64_PREL32},
     .landing_property = GNU_PROPERTY_AARCH64_FEATURE_1_AND},
    {"riscv64", "riscv64-linux-gnu-ld", EM_RISCV, 8, false,
     .relocations = {R_RISCV_RELATIVE, R_RISCV_64, R_RISCV_64, R_RISCV_JUMP_SLOT, R_RISCV_32_PCREL},
     .lists_half_words = true},
    {"loongarch64", "ld.lld", EM_LOONGARCH, 8, false,
     .relocations = {R_LARCH_RELATIVE, R_LARCH_64, R_LARCH_64, R_LARCH_JUMP_SLOT, LARCH_32_PCREL}},
    {"s390x", "s390x-linux-gnu-ld", EM_S390, 8, true,
     .relocations = {R_390_RELATIVE, R_390_64, R_390_GLOB_DAT, R_390_JMP_SLOT, R_390_PC32}},
    {"ppc32", "powerpc-linux-gnu-ld", EM_PPC, 4, true,
     {R_PPC_RELATIVE, R_PPC_ADDR32, R_PPC_GLOB_DAT, R_PPC_JMP_SLOT, R_PPC_REL32},
     .plt_branch = {0, 0x48000000 /* b */, 24, 2}},
    {"ppc64", "powerpc64-linux-gnu-ld", EM_PPC64, 8, true, PPC64_RELOCATIONS,
     .linkage = TRAMP_LINKAGE_DESCRIPTORS, .foreign_flags = ELFV2},
    {"ppc64le", "powerpc64le-linux-gnu-ld", EM_PPC64, 8, false, PPC64_RELOCATIONS,
     .linkage = TRAMP_LINKAGE_TWO_ENTRIES, .foreign_flags = ELFV1},
    {"sparc32", "sparc64-linux-gnu-ld -m elf32_sparc", EM_SPARC, 4, true, SPARC_RELOCATIONS(R_SPARC_32),
     .plt_branch = SPARC_BRANCH},
    {"sparc32", "sparc64-linux-gnu-ld -m elf32_sparc", EM_SPARC32PLUS, 4, true, SPARC_RELOCATIONS(R_SPARC_32),
     .plt_branch = SPARC_BRANCH},
    {"sparc64", "sparc64-linux-gnu-ld", EM_SPARCV9, 8, true, SPARC_RELOCATIONS(R_SPARC_64),
     .plt_branch = SPARC_BRANCH},
};
/* clang-format on */

const tramp_machine *tramp_machine_of(const GElf_Ehdr *header)
{
    for (const tramp_machine *machine = machines; machine < machines + TRAMP_COUNT(machines); machine++)
        if (machine->number == header->e_machine && !(header->e_flags & machine->foreign_flags) &&
            machine->word_size == (header->e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4) &&
            machine->big_endian == (header->e_ident[EI_DATA] == ELFDATA2MSB))
            return machine;
    return NULL;
}

const tramp_machine *tramp_machine_named(const char *target)
{
    for (size_t i = 0; i < TRAMP_COUNT(machines); i++)
        if (strcmp(machines[i].target, target) == 0)
            return &machines[i];
    return NULL;
}

const char *tramp_machine_foreign_name(const GElf_Ehdr *header)
{
    switch (header->e_machine) {
    case EM_386:
        return "i386";
    case EM_X86_64:
        return "x32";
    case EM_ARM:
        return "Arm";
    case EM_AARCH64:
        return "AArch64";
    case EM_S390:
        return "s390";
    case EM_PPC:
        return "PowerPC";
    case EM_PPC64:
        return header->e_flags & ELFV2 ? "PowerPC ELFv2" : "PowerPC ELFv1";
    case EM_MIPS:
        return "MIPS";
    case EM_RISCV:
        return "RISC-V";
    default:
        return NULL;
    }
}
