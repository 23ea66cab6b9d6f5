/* Decodes SPARC (The SPARC Architecture Manual, Version 9, appendix E, and Version 8, appendix F). */
#include "base/bytes.h"
#include "emulate/isa/details.h"
#include "emulate/isa/sparc.h"

enum { OP_BRANCH, OP_CALL, OP_ARITHMETIC, OP_MEMORY };
enum { ILLTRAP, BPCC, BICC, BPR, SETHI, FBPFCC, FBFCC };
enum { NEVER = 0, ALWAYS = 8 };

tramp_sparc_branch tramp_sparc_branch_of(uint32_t word)
{
    unsigned format = word >> 22 & 7, condition = word >> 25 & 0xf;
    if (word >> 30 == OP_CALL)
        return (tramp_sparc_branch){.is_relative = true, .always = true, .displacement = (int32_t)(word << 2)};
    if (word >> 30 != OP_BRANCH || format == ILLTRAP || format == SETHI || format > FBFCC)
        return (tramp_sparc_branch){0};
    uint64_t words = format == BPR ? tramp_sign_extend((word >> 6 & 0xc000) | (word & 0x3fff), 16)
                                   : tramp_sign_extend(word, format == BICC || format == FBFCC ? 22 : 19);
    return (tramp_sparc_branch){.is_relative = true,
                                .always = condition == ALWAYS,
                                .never = condition == NEVER,
                                .annuls = word >> 29 & 1,
                                .displacement = (int64_t)(words * 4)};
}
