/* Writes the callees as C. The compiler alone lays their types out. */
#include "tests/compilers/compilers.h"

static const char *const c_types[] = {[TRAMP_TYPE_VOID] = "void",      [TRAMP_TYPE_BOOL] = "_Bool",
                                      [TRAMP_TYPE_I8] = "signed char", [TRAMP_TYPE_U8] = "unsigned char",
                                      [TRAMP_TYPE_I16] = "short",      [TRAMP_TYPE_U16] = "unsigned short",
                                      [TRAMP_TYPE_I32] = "int",        [TRAMP_TYPE_U32] = "unsigned",
                                      [TRAMP_TYPE_I64] = "long long",  [TRAMP_TYPE_U64] = "unsigned long long",
                                      [TRAMP_TYPE_ISIZE] = "long",     [TRAMP_TYPE_USIZE] = "unsigned long",
                                      [TRAMP_TYPE_POINTER] = "void *", [TRAMP_TYPE_F32] = "float",
                                      [TRAMP_TYPE_F64] = "double"};

typedef struct writer {
    FILE *out;
    tramp_arena *arena;
    unsigned cell; /* the address of the next one */
    bool is_result;
} writer;

static const char *declaration(tramp_arena *arena, const tramp_type *type)
{
    if (type->kind != TRAMP_TYPE_STRUCT)
        return c_types[type->kind];
    const char *fields = "";
    for (unsigned at = 1; at < type->span; at += type[at].span)
        fields = tramp_format(arena, "%s %s m%u%s;", fields, declaration(arena, &type[at]), at,
                              type[at].count > 1 ? tramp_format(arena, "[%u]", type[at].count) : "");
    return tramp_format(arena, "struct {%s }", fields);
}

static void copy_scalar(writer *w, tramp_type_kind kind, const char *name)
{
    const char *held = kind == TRAMP_TYPE_F32 || kind == TRAMP_TYPE_F64 ? c_types[kind] : "long long";
    const char *cast = kind == TRAMP_TYPE_POINTER || kind == TRAMP_TYPE_ISIZE ? "(unsigned long)" : "";
    if (w->is_result)
        (void)fprintf(w->out, "%s = (%s)%s*(volatile %s *)%#x;\n", name, c_types[kind], cast, held, w->cell);
    else
        (void)fprintf(w->out, "*(volatile %s *)%#x = %s%s;\n", held, w->cell, cast, name);
    w->cell += CELL;
}

static void copy_scalars(writer *w, const tramp_type *type, const char *name)
{
    if (type->kind != TRAMP_TYPE_STRUCT)
        copy_scalar(w, type->kind, name);
    for (unsigned at = 1; at < type->span; at += type[at].span)
        for (unsigned i = 0; i < type[at].count; i++)
            copy_scalars(w, &type[at],
                         type[at].count > 1 ? tramp_format(w->arena, "%s.m%u[%u]", name, at, i)
                                            : tramp_format(w->arena, "%s.m%u", name, at));
}

static void write_callee(FILE *out, tramp_arena *arena, const tramp_signature *signature, size_t index)
{
    const tramp_type *result = signature->types, *end = result + signature->type_count;
    tramp_strings parameters = {0};
    if (signature->has_this)
        tramp_strings_add(arena, &parameters, "void *self");
    for (const tramp_type *type = result + result->span; type < end; type += type->span)
        tramp_strings_add(arena, &parameters, tramp_format(arena, "%s p%td", declaration(arena, type), type - result));
    (void)fprintf(out, "typedef %s r%zu;\nr%zu f%zu(%s)\n{\n", declaration(arena, result), index, index, index,
                  parameters.count ? tramp_strings_join(arena, &parameters, ", ") : "void");

    writer w = {out, arena, SEEN, false};
    if (signature->has_this)
        copy_scalar(&w, TRAMP_TYPE_POINTER, "self");
    for (const tramp_type *type = result + result->span; type < end; type += type->span)
        copy_scalars(&w, type, tramp_format(arena, "p%td", type - result));
    if (result->kind != TRAMP_TYPE_VOID) {
        (void)fprintf(out, "r%zu result;\n", index);
        copy_scalars(&(writer){out, arena, WANTED, true}, result, "result");
        (void)fputs("return result;\n", out);
    }
    (void)fputs("}\n", out);
}

void write_callees(FILE *out, tramp_arena *arena, const sample *samples, size_t count)
{
    (void)fputs("void *memcpy(void *to, const void *from, unsigned long size)\n"
                "{ while (size--) ((volatile char *)to)[size] = ((const char *)from)[size]; return to; }\n",
                out);
    for (size_t i = 0; i < count; i++)
        write_callee(out, arena, &samples[i].signature, i);
}
